// How tests are written in Python and Go.
import { languageOf, type Block } from '@codedecay/core';

export interface Grammar {
  test: RegExp;
  /** All that stands before a test's name. Another name skips the test. */
  beforeName: RegExp;
  /** Takes the name from a function or a class. */
  definition: RegExp;
  /** Definitions that act on tests which never name them. */
  hook: RegExp;
  /** What makes a new file act on the tests of the others. */
  ambient: { file: RegExp; text: RegExp };
  /** One more assertion, or one more row of a table. */
  extra(block: Block): boolean;
  /** The names that an import brings in, each with where it comes from. */
  bindings(block: Block): [name: string, origin: string][] | undefined;
}

const GO_HOOK = /^func (init|TestMain)\b/m;

const GRAMMARS: Partial<Record<string, Grammar>> = {
  python: {
    test: /^(@.* )?(async )?def test/,
    beforeName: /^(\s*(?:async )?def )/,
    definition: /^(?:@.* )?(?:async )?(?:def|class) (\w+)/,
    hook: /\bautouse\b|\bdef (\w*(set_?up|tear_?down)|pytest_|load_tests|run\b|__)/i,
    ambient: { file: /(^|\/)conftest\.py$/, text: /\b(autouse|collect_ignore|pytest_)/ },
    extra: ({ head }) => /^(assert\b|self\.assert\w+\()/.test(head),
    bindings({ head }) {
      const [, from = '', names] = /^(?:from (\S+) )?import\b(.*)/.exec(head) ?? [];
      return names?.match(/[\w.*]+( as \w+)?/g)?.map((one) => [one.replace(/.* /, ''), `${from} ${one}`]);
    },
  },
  go: {
    test: /^func (Test(?!Main\b)|Example|Fuzz|Benchmark)/,
    beforeName: /^(func )/,
    definition: /^func (\w+)/,
    hook: GO_HOOK,
    ambient: { file: /_test\.go$/, text: GO_HOOK },
    extra: ({ head, inner }) =>
      /^(assert|require)\.\w+\(/.test(head) ||
      (/^("": *)?\{/.test(head) && (inner.at(-1)?.head ?? head).endsWith('},')),
    bindings({ head, text }) {
      if (!/^import\b/.test(head)) return undefined;
      return text.split('\n').flatMap((line) => {
        const [, alias, path] = /^(?:import)?[\s(]*([\w.]+)?\s*"(.+?)"/.exec(line) ?? [];
        return path
          ? [[alias ?? path.replace(/\/v\d+$/, '').replace(/.*\//, ''), path] as [string, string]]
          : [];
      });
    },
  },
};

export function grammarOf(file: string): Grammar | undefined {
  return GRAMMARS[languageOf(file) ?? ''];
}
