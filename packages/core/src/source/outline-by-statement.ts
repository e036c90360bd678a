import type { LineRange } from '../model/lines';
import { splitLines } from '../text';
import type { Dialect } from './dialects';
import type { Outline } from './outline-model';

const STRUCTURE = /^([\s{}()[\];,:]|\b(else|try|finally|do)\b)*$/;
/** No pattern is tried on a longer statement, which is data, so that none can take long. */
const LONGEST_STATEMENT = 2000;

interface Statement {
  first: number;
  last: number;
  indent: number;
  /** Its lines that are not blank, trimmed, by number. */
  lines: Map<number, string>;
}

/** An outline from statements and their indentation. In doubt, a line is code and stands for itself. */
export function outlineByStatement(dialect: Dialect, text: string): Outline {
  const source = splitLines(text);
  const statements = statementsOf(dialect, splitLines(withoutLiterals(dialect, text)));
  const code = new Set<number>();
  const headers = new Map<number, LineRange>();
  const starts = new Map<number, number>();
  const functions: Outline['functions'] = [];
  const optional = new Set<number>();
  let skipThrough = 0;

  for (const [position, { first, last, lines }] of statements.entries()) {
    if (first <= skipThrough) continue;
    const joined = [...lines.values()].join(' ');
    const statement = joined.length > LONGEST_STATEMENT ? '' : joined.replace(/\s+/g, ' ');
    const isWaived = source.slice(first - 1, last).some((line) => dialect.noCover?.test(line));
    if (isWaived || dialect.declarationBlock.test(statement)) {
      skipThrough = endOfBlock(statements, position);
      continue;
    }
    if (dialect.declaration.test(statement)) continue;

    const end = dialect.header.test(statement) ? endOfBlock(statements, position) : last;
    const name =
      end > last && first > (functions.at(-1)?.last ?? 0) && dialect.functionName.exec(statement)?.[1];
    if (name) functions.push({ name, first, last: closingBraceAfter(statements, position, end) ?? end });
    for (const [number, line] of lines) {
      if (number > first) starts.set(number, first);
      if (STRUCTURE.test(line) || source[number - 1]?.includes('LCOV_EXCL_LINE')) continue;
      code.add(number);
      if (dialect.constant?.test(statement)) optional.add(number);
      if (end > last) headers.set(number, [last + 1, end]);
      else if (number > first && statement && dialect.followsStatement(line, statement)) {
        headers.set(number, [first, last]);
      }
    }
  }
  return {
    code,
    headers,
    definitions: new Set(),
    starts,
    optional,
    functions,
    isCountedExactly: dialect.isCountedExactly,
  };
}

/** A statement, with those that are indented under it and the brackets that close them. */
export interface Block {
  first: number;
  /** The statement on one line, without its comments and the contents of its strings. */
  head: string;
  /** The statement as it is written, and the lines between it and the one before. */
  text: string;
  above: string;
  inner: Block[];
}

export function blocksOf(dialect: Dialect, text: string): Block[] {
  const source = splitLines(text);
  const top = { indent: -1, inner: [] as Block[] };
  const open = [top];
  let before = 0;
  for (const { first, last, indent, lines } of statementsOf(
    dialect,
    splitLines(withoutLiterals(dialect, text)),
  )) {
    const head = [...lines.values()].join(' ');
    const [above, written] = [source.slice(before, first - 1), source.slice(first - 1, last)];
    const block: Block = { first, head, text: written.join('\n'), above: above.join('\n'), inner: [] };
    const closes = head.startsWith('}');
    while ((open.at(-1) ?? top).indent >= indent + Number(closes)) open.pop();
    open.at(-1)?.inner.push(block);
    if (!closes) open.push({ indent, inner: block.inner });
    before = last;
  }
  return top.inner;
}

/** Blanks comments and empties strings. A backslash marks each line that ends inside a string. */
function withoutLiterals({ literals }: Dialect, text: string): string {
  return text.replace(literals, (literal, comment?: string) => {
    const lines = literal.split('\n');
    return comment
      ? lines.map((line) => ' '.repeat(line.length)).join('\n')
      : lines.map(() => '""').join('\\\n');
  });
}

function statementsOf(dialect: Dialect, lines: string[]): Statement[] {
  const statements: Statement[] = [];
  let previous = '';
  let open = 0;

  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (!line) continue;
    let current = statements.at(-1);
    const first = current?.lines.get(current.first) ?? '';
    const goesOn = previous.endsWith('\\') || dialect.continues({ first, line: previous, next: line, open });
    if (!current || !goesOn) {
      current = { first: index + 1, last: 0, indent: raw.search(/\S/), lines: new Map() };
      statements.push(current);
      open = 0;
    }
    current.last = index + 1;
    current.lines.set(index + 1, line.replace(/\\$/, ''));
    for (const [bracket] of line.matchAll(dialect.brackets)) {
      open = '([{'.includes(bracket) ? open + 1 : Math.max(0, open - 1);
    }
    previous = line;
  }
  return statements;
}

/** The last line of a statement and all that is indented under it. */
function endOfBlock(statements: Statement[], position: number): number {
  const indent = statements[position]?.indent ?? 0;
  let end = position;
  while ((statements[end + 1]?.indent ?? -1) > indent) end++;
  return statements[end]?.last ?? 0;
}

function closingBraceAfter(statements: Statement[], position: number, end: number): number | undefined {
  let at = position;
  while ((statements[at]?.first ?? Infinity) <= end) at++;
  const { first = 0, indent, lines } = statements[at] ?? {};
  return lines?.get(first) === '}' && indent === statements[position]?.indent ? first : undefined;
}
