import { parse, type ParseResult, type ParserPlugin } from '@babel/parser';
import type { File, Node } from '@babel/types';
import type { LineRange } from '../model/lines';
import { languageOf } from './file-kinds';
import { keepingRecent } from './recent';

export type { File as SyntaxTree, Node as SyntaxNode };

/** A component's scripts: at the start of a line, since a template's text may hold such a tag too. */
const SCRIPT_TAG = /(^\uFEFF?<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>)([^]*?)<\/script\s*>/gm;
const FRONT_MATTER = /(?<![^])(\uFEFF?---\r?\n)([^]*?)^---/gm;

/** The offsets between which a file holds JavaScript or TypeScript. */
export function scriptRangesOf(file: string, text: string): [start: number, end: number][] {
  const language = languageOf(file);
  if (language !== 'component') return language === 'javascript' ? [[0, text.length]] : [];
  return [...text.matchAll(file.endsWith('.astro') ? FRONT_MATTER : SCRIPT_TAG)].map(
    ({ index, 1: opening = '', 2: script = '' }) => [
      index + opening.length,
      index + opening.length + script.length,
    ],
  );
}

/** All else becomes blanks, so that each node keeps its place in the file. */
export function onlyScripts(text: string, ranges: [number, number][]): string {
  const blank = (part: string) => part.replace(/[^\r\n]/g, ' ');
  const parts = ranges.map(
    ([start, end], at) => blank(text.slice(ranges[at - 1]?.[1] ?? 0, start)) + text.slice(start, end),
  );
  return parts.join('');
}

/** Parses JavaScript or TypeScript, also in a component, or returns nothing for a file that holds neither. */
export const parseScript = keepingRecent((file, text) => parseAnew(file, text, { tokens: false }));

export function parseAnew(
  file: string,
  text: string,
  { tokens }: { tokens: boolean },
): ParseResult<File> | undefined {
  const ranges = scriptRangesOf(file, text);
  if (ranges.length === 0) return undefined;
  const hasJsx =
    languageOf(file) === 'component' ? /\blang=["']?[jt]sx/.test(text) : !/\.[cm]?ts$/.test(file);
  const dialect: ParserPlugin[] = hasJsx ? ['typescript', 'jsx'] : ['typescript'];
  try {
    return parse(onlyScripts(text, ranges), {
      sourceType: 'unambiguous',
      tokens,
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      plugins: [...dialect, 'decorators-legacy', 'decoratorAutoAccessors', 'explicitResourceManagement'],
    });
  } catch {
    return undefined;
  }
}

export function isFunction(node: Node | null | undefined): boolean {
  return /^(FunctionDeclaration|(Arrow)?FunctionExpression|(Class(Private)?|Object)Method)$/.test(
    node?.type ?? '',
  );
}

/** Visits nodes from the outside in. Returning `false` leaves out a node's children. */
export function walk(root: Node, visit: (node: Node, parent?: Node) => boolean | void): void {
  // A stack, since generated code can nest deeper than the call stack allows.
  const pending: { node: Node; parent?: Node }[] = [{ node: root }];
  for (let next; (next = pending.pop());) {
    const { node, parent } = next;
    if (visit(node, parent) === false) continue;
    const children: Node[] = [];
    for (const key in node) {
      const value = node[key as keyof Node];
      if (Array.isArray(value)) value.forEach((item) => isNode(item) && children.push(item));
      else if (isNode(value)) children.push(value);
    }
    for (let child; (child = children.pop());) pending.push({ node: child, parent: node });
  }
}

/** The nodes around a range, from the inside out. */
export function pathTo({ start, end }: { start: number; end: number }, tree: File): Node[] {
  const path: Node[] = [];
  walk(tree.program, (node, parent) => {
    const isAround = !parent || (parent === path[0] && (node.start ?? 0) <= start && end <= (node.end ?? 0));
    if (isAround) path.unshift(node);
    return isAround;
  });
  return path;
}

/** The names that a node brings in: its own, and those of its parameters. */
export function namesDeclaredBy(node: Node): string[] {
  const patterns = [
    ...('params' in node ? node.params : []),
    'id' in node ? node.id : undefined,
    node.type === 'CatchClause' ? node.param : undefined,
  ];
  return patterns.flatMap(namesIn);
}

function namesIn(pattern: Node | null | undefined): string[] {
  if (pattern?.type === 'Identifier') return [pattern.name];
  if (pattern?.type === 'AssignmentPattern') return namesIn(pattern.left);
  if (pattern?.type === 'RestElement') return namesIn(pattern.argument);
  if (pattern?.type === 'ObjectProperty') return namesIn(pattern.value);
  if (pattern?.type === 'ObjectPattern') return pattern.properties.flatMap(namesIn);
  return pattern?.type === 'ArrayPattern' ? pattern.elements.flatMap(namesIn) : [];
}

export function rangeOf({ loc }: Pick<Node, 'loc'>): LineRange {
  return [loc?.start.line ?? 1, loc?.end.line ?? 1];
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && (value as Node).type !== undefined;
}
