import { plural, unlessRefused } from '@codedecay/core';
import type { History } from '../../change/scope';
import { ACCEPTED_FILE, parseAccepted, type AcceptedEntry } from '../../workspace/accepted';
import type { Notice } from '../run-plan';

/** The entries that excuse more, or for longer, than the base's did. */
export function newlyAccepted(entries: AcceptedEntry[], scope: History): Notice[] {
  const change = scope.files.find(({ file }) => file === ACCEPTED_FILE);
  if (!change) return [];
  const former =
    (change.status === 'modified' && unlessRefused(() => parseAccepted(scope.textAtBase(ACCEPTED_FILE)))) ||
    [];
  const wasAccepted = ({ id, covers, until }: AcceptedEntry) =>
    former.some(
      (old) =>
        old.id === id &&
        covers.every((name) => old.covers.includes(name)) &&
        (!old.until || (until !== undefined && until <= old.until)),
    );
  return entries
    .filter((entry) => !wasAccepted(entry))
    .map(({ id, file, reason, until, line, faults = [] }) => ({
      rule: 'accepted',
      file: ACCEPTED_FILE,
      line,
      message: `This change accepts the gap ${id}${file ? ` in ${file}` : ''}${until ? ` until ${until}` : ''}. Its reason: "${reason}".${faults.length > 0 ? ` It waives ${plural(faults.length, 'fault')}: ${faults.join(' ')}` : ''}`,
    }));
}
