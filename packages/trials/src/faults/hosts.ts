import { isFunction, pathTo, type SyntaxNode, type SyntaxTree, type TextEdit } from '@codedecay/core';
import type { Fault } from './fault';

type Range = Omit<TextEdit, 'text'>;

/** The expression, statement or block at which a fault's switch stands. */
export interface Host extends Range {
  node: SyntaxNode;
  /** Its text with the fault. Without one, the switch only tells that the fault's code is reached. */
  faulty?: string;
  /** What it makes or does may outlast a pass: it stands in no function, or in a call that is made for its effect. */
  isLasting?: boolean;
}

const VALUE = /(Expression|Literal|^Identifier|^JSXElement|^JSXFragment)$/;
const STATEMENT = /^(Expression|Throw|Block)Statement$/;

/** Nothing comes back for a fault that runs, if at all, when its file is loaded. */
export function hostOf({ edits, place }: Fault, text: string, tree: SyntaxTree): Host | undefined {
  const [edit] = edits;
  if (!edit) return undefined;
  const isMutant = !place && edits.length === 1;
  const changes = edits.map((one) => (isMutant ? one : trimmed(one, text)));
  const extent = {
    start: Math.min(...changes.map(({ start }) => start)),
    end: Math.max(...changes.map(({ end }) => end)),
  };
  const path = pathTo(extent, tree);
  const [last] = path;
  // It would keep the file from loading with any switch.
  if (isMutant && last?.type === 'RegExpLiteral' && isBrokenPattern(edit.text)) return undefined;

  // The function keeps its name, and is reached only when it is called.
  if (isMutant && last?.type === 'ArrowFunctionExpression' && edit.text === '() => undefined' && !last.async)
    return {
      ...rangeOfNode(last.body),
      node: last.body,
      faulty: last.body.type === 'BlockStatement' ? '{}' : 'undefined',
    };

  const isExact = isMutant && last?.start === edit.start && last.end === edit.end;
  const node = (isExact ? standingAlone(path) : undefined) ?? bodyIn(path, extent);
  if (node) {
    const { start, end } = rangeOfNode(node);
    const parts = changes.toSorted((a, b) => a.start - b.start);
    const faulty = parts
      .map((one, at) => text.slice(parts[at - 1]?.end ?? start, one.start) + one.text)
      .join('');
    return {
      start,
      end,
      node,
      faulty: faulty + text.slice(extent.end, end),
      isLasting: isLasting(path),
    };
  }
  const around = place && pathTo(place, tree).find((one, at, all) => isBody(one, all[at + 1]));
  return around && { ...rangeOfNode(around), node: around };
}

function isLasting(path: SyntaxNode[]): boolean {
  const owner = path.findIndex(isFunction);
  const isCall = (node?: SyntaxNode): boolean =>
    node?.type === 'AwaitExpression' ? isCall(node.argument) : Boolean(node?.type.endsWith('CallExpression'));
  return (
    owner < 0 ||
    path.slice(0, owner).some((node) => node.type === 'ExpressionStatement' && isCall(node.expression))
  );
}

/** Stryker turns `\v` into `\V`, which the flag `u` forbids. */
function isBrokenPattern(literal: string): boolean {
  const [, pattern = '', flags] = /^\/(.*)\/(\w*)$/.exec(literal) ?? [];
  try {
    return !new RegExp(pattern, flags);
  } catch {
    return true;
  }
}

function rangeOfNode({ start, end }: SyntaxNode): Range {
  return { start: start ?? 0, end: end ?? 0 };
}

function trimmed({ start, end, text }: TextEdit, whole: string): TextEdit {
  let [from, to] = [0, 0];
  const most = Math.min(end - start, text.length);
  while (from < most && whole[start + from] === text[from]) from++;
  while (from + to < most && whole[end - 1 - to] === text[text.length - 1 - to]) to++;
  return { start: start + from, end: end - to, text: text.slice(from, text.length - to) };
}

function isBody(node: SyntaxNode, parent?: SyntaxNode): boolean {
  return (
    node.type === 'BlockStatement' || (parent?.type === 'ArrowFunctionExpression' && parent.body === node)
  );
}

/** The nearest body that holds a range without its braces. */
function bodyIn(path: SyntaxNode[], { start, end }: Range): SyntaxNode | undefined {
  const keepsBraces = (node: SyntaxNode) =>
    node.type !== 'BlockStatement' || ((node.start ?? 0) < start && end < (node.end ?? 0));
  return path.find((node, at) => isBody(node, path[at + 1]) && keepsBraces(node));
}

/** The nearest node that means the same within a conditional. */
function standingAlone(path: SyntaxNode[]): SyntaxNode | undefined {
  // `f()` and the statement `f()` may cover the same text.
  const whole =
    path[1]?.type === 'ExpressionStatement' &&
    path[1].end === path[0]?.end &&
    path[1].start === path[0]?.start
      ? 1
      : 0;
  if (path.some(({ type }) => type === 'TSEnumMember')) return undefined;
  for (const [at, node] of path.slice(whole, -1).entries()) {
    if (STATEMENT.test(node.type)) return node;
    if (!VALUE.test(node.type) && !node.type.startsWith('JSX') && !node.type.endsWith('Property'))
      return undefined;
    if (VALUE.test(node.type) && !isBoundTo(path[whole + at + 1] as SyntaxNode, node)) return node;
  }
  return undefined;
}

function isBoundTo(parent: SyntaxNode, node: SyntaxNode): boolean {
  const role = Object.keys(parent).find((key) => parent[key as keyof SyntaxNode] === (node as unknown));
  const isReference = /MemberExpression$|^Identifier$|^TSNonNull/.test(node.type);
  if (node.type.startsWith('Optional') && ['object', 'callee'].includes(role ?? '')) return true;
  if (['key', 'property'].includes(role ?? '')) return !('computed' in parent && parent.computed);
  if (parent.type === 'UnaryExpression') return parent.operator === 'delete';
  if (['callee', 'tag'].includes(role ?? '') || /^(Assignment|Update)Expression$/.test(parent.type))
    return isReference && role !== 'right';
  return (
    role === 'quasi' ||
    /^(JSXAttribute|JSXElement|JSXFragment|TSNonNullExpression|TSAsExpression)$/.test(parent.type)
  );
}
