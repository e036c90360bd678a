import { groupBy, listSome } from '@codedecay/core';
import { attributesAt, markOf } from '../../change/generated';
import type { History } from '../../change/scope';
import type { Notice } from '../run-plan';

/** Source that was judged at the base, and that the change marks as generated. */
export function newlyGenerated(root: string, scope: History): Notice[] {
  const { base, files, generated = {}, textOf, textAtBase } = scope;
  const changes = new Map(files.map((change) => [change.file, change]));
  const existing = Object.keys(generated).filter((file) => changes.get(file)?.status !== 'added');
  if (!base || existing.length === 0) return [];
  const formerName = (file: string) => changes.get(file)?.previous ?? file;
  const attributes = attributesAt(root, base, existing.map(formerName));
  const marked = existing.filter((file) => {
    const read = () => (changes.has(file) ? textAtBase(formerName(file)) : textOf(file));
    return !markOf(attributes.get(formerName(file)), read);
  });
  // One line of attributes can mark thousands of files.
  return [...groupBy(marked, (file) => generated[file])].map(([mark, same]) => ({
    rule: 'silenced',
    file: same[0] ?? '',
    message: `This change marks ${listSome(same, 5)} as generated, by ${mark}, which hides that code from the checks.`,
  }));
}
