import {
  isFunction,
  languageOf,
  linesOf,
  rangeOf,
  runsNothing,
  sortLines,
  type SyntaxNode,
} from '@codedecay/core';
import type { Meaning } from '../scope';
import type { Difference } from './compare';
import type { Versions } from './moves';

interface Lines {
  /** Those that git calls added, and those with code. */
  added: Set<number>;
  code: Set<number>;
}

/** The line of today's file at which a difference shows. */
export function lineOf({ now, before, after, within }: Difference): number {
  const parent = within.at(-1)?.now.node;
  const next = now?.node ?? after;
  return next ? rangeOf(next)[0] : before ? rangeOf(before)[1] : parent ? rangeOf(parent)[0] : 1;
}

/** Turns the differences of a script into lines of today's file. `keepsOrigin` says what became of a name. */
export function meaningOfScript(
  { was, now, differences, moved }: Versions,
  { added, code }: Lines,
  keepsOrigin: (name: string) => boolean,
): Meaning {
  const [lines, loadLines, removals] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const codeIn = (node: SyntaxNode) => linesOf(rangeOf(node)).filter((line) => code.has(line));

  for (const difference of differences) {
    const { now: today, within, isOwn, before, after } = difference;
    const top = within[0]?.now.node;
    const own = !today
      ? []
      : isOwn && hasHeader(today.node)
        ? codeIn(today.node).slice(0, 1)
        : codeIn(today.node);
    if (own.length > 0) {
      // Where statements have changed places, git may blame the other one.
      const written = own.filter((line) => added.has(line));
      for (const line of written.length > 0 ? written : own.slice(0, 1)) lines.add(line);
    } else if (top && runsNothing(top) && (difference.was || top.type === 'TSEnumDeclaration')) {
      loadLines.add(lineOf(difference));
    } else if (!today) {
      const neighbours = [before && rangeOf(before)[1], after && rangeOf(after)[0]].filter(
        (line) => line !== undefined,
      );
      const isStatement = /(Statement|Declaration|Method)$/.test(difference.was?.node.type ?? '');
      const around = isStatement ? [] : neighbours.length > 0 ? neighbours : [lineOf(difference)];
      const rewritten = around.filter((line) => added.has(line) && code.has(line));
      for (const line of rewritten) lines.add(line);
      if (rewritten.length === 0) removals.add(lineOf(difference));
    } else if (was && (within.length > 0 || today.node.type === 'ImportDeclaration')) {
      // It runs, but on no line of its own, as an empty block or an import for its effect does.
      const holder = within.findLast((pair) => codeIn(pair.now.node).length > 0);
      const line = holder && codeIn(holder.now.node).findLast((one) => one <= lineOf(difference));
      if (!holder) loadLines.add(lineOf(difference));
      else if (line && !isIgnored(today.node)) lines.add(line);
    } else if (was && /Directive$/.test(today.node.type)) loadLines.add(lineOf(difference));
  }

  for (const [name, { line, isType }] of was && now ? now.imports : []) {
    const isOld = was?.imports.has(name) || (!name.startsWith('export ') && was?.uses(name));
    if (
      !isType &&
      isOld &&
      !keepsOrigin(name) &&
      now?.uses(name) &&
      (was?.originOf(name) || languageOf(now.file) === 'javascript')
    )
      loadLines.add(line);
  }
  if (was && now && String(was.pragmas) !== String(now.pragmas)) loadLines.add(1);

  return {
    lines: sortLines(lines),
    loadLines: sortLines(loadLines).filter((line) => !lines.has(line)),
    moved: sortLines(moved.flatMap(({ node }) => linesOf(rangeOf(node)))),
    removals: sortLines(removals),
  };
}

function hasHeader(node: SyntaxNode): boolean {
  return isFunction(node) || /(Statement|Declaration)$/.test(node.type);
}

/** A statement with words in it has no line of code only under an ignore hint. */
function isIgnored(node: SyntaxNode): boolean {
  return (
    !runsNothing(node) &&
    !/^(BlockStatement|(Array|Object)Expression|TryStatement|CatchClause)$/.test(node.type)
  );
}
