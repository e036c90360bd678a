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

export function rangeOf({ loc }: Pick<Node, 'loc'>): LineRange {
  return [loc?.start.line ?? 1, loc?.end.line ?? 1];
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && (value as Node).type !== undefined;
}
