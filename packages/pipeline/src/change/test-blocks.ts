// What an edit does to the old tests of a file in Python or Go. Their indentation shows enough, so no toolchain is needed.
import { blocksOf, DIALECTS, languageOf, looksLikeUnitTest, type Block } from '@codedecay/core';
import type { Expectations } from './expectations';
import { grammarOf, type Grammar } from './test-grammar';

/** The comments that Go acts on. */
const DIRECTIVE = /\/\/(go:|\s*\+build|\s*(unordered )?output:)/i;

export interface TestEdit extends Expectations {
  /** It leaves every old test as it was, and adds whole tests at most. */
  onlyAdds: boolean;
}

const ANYTHING: TestEdit = { onlyAdds: false, mayBeWeaker: true, keptLines: [] };

export function compareTestBlocks(file: string, before: string, after: string): TestEdit {
  const [grammar, dialect] = [grammarOf(file), DIALECTS[languageOf(file) ?? '']];
  if (!grammar || !dialect || !looksLikeUnitTest(file)) return ANYTHING;
  const { test, definition, hook, extra, bindings } = grammar;
  const [old, now] = [blocksOf(dialect, before), blocksOf(dialect, after)];
  if (!keepsImports(grammar, old, now)) return ANYTHING;
  const oldWords = wordsIn(old);

  // A new method could replace one that the class has from another file.
  const classes = flattened(old).flatMap(({ head }) => [...head.matchAll(/\bclass (\w+)(?:\((.*)\))?/g)]);
  const own = ['object', 'TestCase', 'unittest.TestCase', ...classes.map(([, name]) => name)];
  const inherits = classes.some(([, , bases]) =>
    bases?.match(/[\w.]+/g)?.some((base) => !own.includes(base)),
  );
  const isNew = ({ head }: Block, isInClass: boolean) =>
    definition.test(head) &&
    !oldWords.has(definition.exec(head)?.[1] ?? '') &&
    !hook.test(head) &&
    !(isInClass && inherits);

  /** Whether it holds all that it held, and at most more of the same. What ends a test comes too late to weaken it. */
  function hasOnlyGrown(was: Block, is: Block): boolean {
    const pending = [...was.inner];
    const isAtEnd = ({ head }: Block) =>
      test.test(was.head) &&
      pending.every((one) => one.head === '}') &&
      !/\byield\b|^(except|finally)\b/.test(head);
    const fits = (block: Block) =>
      pending[0] && hasOnlyGrown(pending[0], block)
        ? pending.shift()
        : extra(block) || flattened([block]).every(isAtEnd);
    return spelled(was) === spelled(is) && is.inner.every(fits) && pending.length === 0;
  }

  const edit: TestEdit = { onlyAdds: true, mayBeWeaker: false, keptLines: [] };
  /** Whether all that stands around the tests is as it was. */
  function compare(were: Block[], are: Block[], isInClass = false): boolean {
    const [pending, left] = [were, are].map((all) => all.filter((one) => isInClass || !bindings(one))) as [
      Block[],
      Block[],
    ];
    const nameOf = ({ head, text }: Block) => definition.exec(head)?.[1] ?? text;
    const added: Block[] = [];
    for (const was of pending) {
      const at = left.findIndex((one) => nameOf(one) === nameOf(was));
      const is = at < 0 ? undefined : left[at];
      added.push(...left.splice(0, at + 1).slice(0, -1));
      if (is?.text === was.text && /^(@.* )?class /.test(was.head)) {
        if (!compare(was.inner, is.inner, true)) return false;
        continue;
      }
      const isKept = is !== undefined && hasOnlyGrown(was, is);
      if (!isKept && !test.test(was.head)) return false;
      edit.onlyAdds &&= isKept && flattened([was]).length === flattened([is]).length;
      edit.mayBeWeaker ||= !isKept;
      if (isKept && test.test(was.head)) edit.keptLines.push(was.first);
    }
    return [...added, ...left].every((block) => isNew(block, isInClass));
  }
  return compare(old, now) ? edit : ANYTHING;
}

/** An import may come and go with the code that uses it. One that nothing uses is there for what it does. */
function keepsImports({ bindings }: Grammar, old: Block[], now: Block[]): boolean {
  function onlyIn(some: Block[], others: Block[]): string[] {
    const known = new Set(others.flatMap((one) => bindings(one) ?? []).map(String));
    return some
      .flatMap((one) => bindings(one) ?? [])
      .flatMap((one) => (known.has(String(one)) ? [] : one[0]));
  }
  function areUsedIn(blocks: Block[], names: string[]): boolean {
    const used = wordsIn(blocks.filter((one) => !bindings(one)));
    return names.every((name) => name !== '_' && used.has(name.replace(/\..*/, '')));
  }
  const [added, oldWords] = [onlyIn(now, old), wordsIn(old)];
  return (
    areUsedIn(old, onlyIn(old, now)) && areUsedIn(now, added) && !added.some((name) => oldWords.has(name))
  );
}

function wordsIn(blocks: Block[]): Set<string> {
  return new Set(flattened(blocks).flatMap(({ head }) => head.match(/\w+/g) ?? []));
}

function spelled({ above, text }: Block): string {
  return DIRECTIVE.test(above) ? above.trim() + text : text;
}

function flattened(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...flattened(block.inner)]);
}
