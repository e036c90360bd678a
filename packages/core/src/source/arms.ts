import type { Node } from '@babel/types';
import type { Arm } from './outline-model';

const LONGEST_QUOTE = 60;

/** The parts of a node that may be passed over when it runs. A missing `else` is none. */
export function armsOf(node: Node, parent: Node | undefined, text: string): Arm[] {
  const arm = (part: Node | null | undefined, before?: Node): Arm[] => {
    const [start, body] = [part?.loc?.start, part && firstInside(part).loc?.start];
    if (!part || !start) return [];
    // Tools place an arm at its operator, its start or its first statement.
    const from = !before?.loc ? start.column : before.loc.end.line === start.line ? before.loc.end.column : 0;
    const to = (body?.line === start.line ? body.column : start.column) + 1;
    const [quote = ''] = text.slice(part.start ?? 0, part.end ?? 0).split(/\r?\n/, 1);
    return [
      {
        line: start.line,
        from,
        to,
        quote: quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}…` : quote,
      },
    ];
  };
  switch (node.type) {
    case 'ConditionalExpression':
      return [...arm(node.consequent, node.test), ...arm(node.alternate, node.consequent)];
    case 'IfStatement': {
      // A block of several lines has lines of its own to be uncovered.
      const isShort = (part?: Node | null) =>
        part && firstInside(part).loc?.start.line === part.loc?.start.line && part.type !== 'IfStatement';
      return [
        ...(isShort(node.consequent) ? arm(node.consequent, node.test) : []),
        ...(isShort(node.alternate) ? arm(node.alternate, node.consequent) : []),
      ];
    }
    case 'LogicalExpression':
    case 'AssignmentPattern':
      return arm(node.right, node.left);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression': {
      const isEmpty = node.body.type === 'BlockStatement' && node.body.body.length === 0;
      const isShort = firstInside(node).loc?.start.line === node.loc?.start.line;
      return isShort && !isEmpty && parent?.type !== 'VariableDeclarator' ? arm(node) : [];
    }
    default:
      return [];
  }
}

function firstInside(node: Node): Node {
  if (node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression')
    return firstInside(node.body);
  return node.type === 'BlockStatement' ? (node.body[0] ?? node) : node;
}
