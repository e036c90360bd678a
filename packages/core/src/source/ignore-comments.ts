import type { File, Node } from '@babel/types';
import type { LineRange } from '../model/lines';
import { rangeOf, walk } from './syntax';

const IGNORE =
  /^[\s*]*(?:(?:istanbul|c8|v8) ignore|node:coverage(?: ignore)?) (file|next|if|else|start|stop|disable|enable)\b(?: (\d+))?/;

/** Tells the lines that a coverage tool's own ignore comments leave out. */
export function ignoredLines(tree: File): (line: number) => boolean {
  const ranges: LineRange[] = [];
  let open: LineRange | undefined;
  for (const comment of tree.comments ?? []) {
    const [, hint, count] = IGNORE.exec(comment.value) ?? [];
    const [, line] = rangeOf(comment as Pick<Node, 'loc'>);
    if (hint === 'file') ranges.push([1, Infinity]);
    else if (hint === 'start' || hint === 'disable') ranges.push((open = [line, Infinity]));
    else if (hint === 'stop' || hint === 'enable') open?.splice(1, 1, line);
    else if (count) ranges.push([line + 1, line + Number(count)]);
    else if (hint) {
      const ignored = partOf(nodeAfter(tree, comment.end ?? 0), hint);
      if (ignored) ranges.push(rangeOf(ignored));
    }
  }
  return (line) => ranges.some(([first, last]) => first <= line && line <= last);
}

function nodeAfter(tree: File, offset: number): Node | undefined {
  let next: Node | undefined;
  walk(tree.program, (node) => {
    const start = node.start ?? 0;
    if (node !== tree.program && start >= offset && start < (next?.start ?? Infinity)) next = node;
    return node === tree.program || (start < offset && (node.end ?? 0) > offset);
  });
  return next;
}

function partOf(node: Node | undefined, hint: string): Node | null | undefined {
  if (hint === 'next') return node;
  return node?.type === 'IfStatement' ? (hint === 'if' ? node.consequent : node.alternate) : undefined;
}
