import type { Node } from '@babel/types';
import type { LineRange } from '../model/lines';
import { parseScript, rangeOf, walk } from './syntax';

/** The parts of a script that a person would name. Each list has the outer ones first. */
export interface Structure {
  functions: { name: string; lines: LineRange; body: LineRange }[];
  statements: LineRange[];
  blocks: LineRange[];
  /** What runs only when a condition is true, or false. */
  guarded: { condition: string; line: number; when: boolean; lines: LineRange }[];
}

export function structureOf(file: string, text: string): Structure | undefined {
  const tree = parseScript(file, text);
  if (!tree) return undefined;
  const structure: Structure = { functions: [], statements: [], blocks: [], guarded: [] };
  const textOf = ({ start, end }: Node) => text.slice(start ?? 0, end ?? 0);

  walk(tree.program, (node, parent) => {
    if (node.type === 'BlockStatement' || node.type === 'ClassBody') structure.blocks.push(rangeOf(node));
    else if (/(Statement|Declaration)$|^Class(Private)?Property$/.test(node.type))
      structure.statements.push(rangeOf(node));

    const named = 'params' in node && 'body' in node && node.body ? nameNodeOf(node, parent) : undefined;
    if (named && 'body' in node)
      structure.functions.push({
        name: textOf(named),
        lines: rangeOf(node),
        body: contentOf(node.body as Node),
      });

    if (node.type !== 'IfStatement') return;
    const about = { condition: textOf(node.test), line: rangeOf(node.test)[0] };
    structure.guarded.push({ ...about, when: true, lines: contentOf(node.consequent) });
    if (node.alternate) structure.guarded.push({ ...about, when: false, lines: contentOf(node.alternate) });
  });
  return structure;
}

/** A callback has no name. */
function nameNodeOf(node: Node, parent?: Node): Node | undefined {
  if ('key' in node) return node.key;
  if ('id' in node && node.id) return node.id;
  if (parent?.type === 'VariableDeclarator') return parent.id;
  if (parent?.type === 'AssignmentExpression') return parent.left;
  return parent && 'key' in parent ? parent.key : undefined;
}

/** A block's lines without its braces. */
function contentOf(node: Node): LineRange {
  const [first, last] = node.type === 'BlockStatement' ? [node.body[0], node.body.at(-1)] : [];
  return [rangeOf(first ?? node)[0], rangeOf(last ?? node)[1]];
}
