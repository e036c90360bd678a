// Vitest's tests inside a source file: `if (import.meta.vitest) { … }`.
import { isInSourceTest, parseScript, type SyntaxNode } from '@codedecay/core';

type Span = Pick<SyntaxNode, 'start' | 'end'>;

const blank = (text: string) => text.replace(/[^\r\n]/g, ' ');
const textAt = (text: string, { start, end }: Span) => text.slice(start ?? 0, end ?? 0);

function blocksOf(file: string, text: string) {
  const body = text.includes('import.meta.vitest') ? parseScript(file, text)?.program.body : undefined;
  return (body ?? []).filter((node) => node.type === 'IfStatement').filter(isInSourceTest);
}

function overwritten(text: string, spans: Span[], fill: (span: Span) => string): string {
  return spans.reduce(
    (all, span) => all.slice(0, span.start ?? 0) + fill(span) + all.slice(span.end ?? 0),
    text,
  );
}

/** The file without its tests. The rest keeps its place, so coverage and faults still fit it. */
export function withoutTests(file: string, text: string): string {
  return overwritten(text, blocksOf(file, text), (block) => blank(textAt(text, block)));
}

/** Only its tests, on their own lines, as a test file would hold them. */
export function onlyTests(file: string, text: string): string {
  const statements = blocksOf(file, text).flatMap(({ consequent }) =>
    consequent.type === 'BlockStatement' ? consequent.body : [consequent],
  );
  return overwritten(blank(text), statements, (statement) => textAt(text, statement));
}

/** Today's code, followed by the tests that the file had before, and the imports that went with them. */
export function withOldTests(file: string, before: string, today: string): string {
  const code = withoutTests(file, today);
  const blocks = blocksOf(file, before).map((block) => textAt(before, block));
  const [kept, needed] = [code, blocks.join('\n')].map((text) => new Set(text.match(/[\w$]+/g)));
  const imports = (parseScript(file, before)?.program.body ?? [])
    .filter((node) => node.type === 'ImportDeclaration')
    .flatMap(({ specifiers, source }) =>
      specifiers
        .filter(({ local }) => needed?.has(local.name) && !kept?.has(local.name))
        .map((one) => (one.type === 'ImportSpecifier' ? `{ ${textAt(before, one)} }` : textAt(before, one)))
        .map((name) => `import ${name} from ${textAt(before, source)};`),
    );
  return [code, ...imports, ...blocks, ''].join('\n');
}
