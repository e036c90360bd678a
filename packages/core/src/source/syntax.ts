import { parse, type ParserPlugin } from '@babel/parser';
import type { File, Node } from '@babel/types';
import type { LineRange } from '../model/lines';

export type { File as SyntaxTree, Node as SyntaxNode };

/** Parses JavaScript or TypeScript, or returns nothing for text that is neither. */
export function parseScript(file: string, text: string): File | undefined {
  const dialect: ParserPlugin[] = /\.[cm]?ts$/.test(file) ? ['typescript'] : ['typescript', 'jsx'];
  try {
    return parse(text, {
      sourceType: 'unambiguous',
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

/** Visits nodes from the outside in. Returning `false` leaves out a node's children. */
export function walk(root: Node, visit: (node: Node, parent?: Node) => boolean | void): void {
  // A stack, since generated code can nest deeper than the call stack allows.
  const pending: [Node, Node?][] = [[root]];
  for (let next; (next = pending.pop());) {
    const [node, parent] = next;
    if (visit(node, parent) === false) continue;
    const children = Object.values(node).flat().filter(isNode);
    for (const child of children.reverse()) pending.push([child, node]);
  }
}

export function rangeOf({ loc }: Pick<Node, 'loc'>): LineRange {
  return [loc?.start.line ?? 1, loc?.end.line ?? 1];
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'type' in value && 'start' in value;
}
