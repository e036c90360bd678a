import {
  groupBy,
  isFunction,
  rangeOf,
  unique,
  walk,
  type EditPart,
  type SourceEdit,
  type SyntaxNode,
  type TextEdit,
} from '@codedecay/core';
import type { Difference, Pair } from './compare';
import { definesFunction, isDeclaration, nameOf } from './declarations';
import type { Module } from './module';
import { lineOf } from './script-lines';
import { withNames, wordsIn } from './names';
import { linesOfPart, partsOf, type Step } from './parts';

/** What the whole change has done to names. */
export interface Names {
  renamed: Map<string, string>;
  /** Those of functions and members that no changed file declares any more. */
  gone: Set<string>;
}

/** The edits to a script's existing code, one for each function, each with the way back to the base. */
export function editsOfScript(
  was: Module,
  now: Module,
  differences: Difference[],
  names: Names,
): SourceEdit[] {
  const textOf = ({ start, end }: SyntaxNode, { text }: Module) => text.slice(start ?? 0, end ?? 0);
  const oldText = (node: SyntaxNode) => withNames(names.renamed, textOf(node, was));
  const removedMembers = differences.filter((one) => !one.now && isMember(one));

  function wayBack(difference: Difference): TextEdit | undefined {
    const unit = unitOf(difference);
    if (unit)
      return { start: unit.now.node.start ?? 0, end: unit.now.node.end ?? 0, text: oldText(unit.was.node) };
    const { was: old, now: today } = difference;
    if (today)
      return { start: today.node.start ?? 0, end: today.node.end ?? 0, text: old ? oldText(old.node) : ';' };
    const start = difference.before?.end ?? (difference.within.at(-1)?.now.node.start ?? -1) + 1;
    const at = difference.within.length === 0 ? startOfStatement(now, difference.after) : start;
    return old && { start: at, end: at, text: `;${oldText(old.node)};\n` };
  }

  /** Brings back the imports, declarations and members that old code uses and that the change has removed. */
  function supportOf(edit: TextEdit): { edits: TextEdit[]; needed: Set<string> } {
    const needed = wordsIn(edit.text);
    const [imports, declarations, edits]: [string[], SyntaxNode[], TextEdit[]] = [[], [], []];
    const supplied = new Set<string>();
    const supply = (name: string, node: SyntaxNode) => {
      wordsIn(oldText(node)).forEach((word) => needed.add(word));
      supplied.add(name);
      return node;
    };
    for (const name of needed) {
      const [imported, declared] = now.originOf(name) ? [] : [was.imports.get(name), was.declared.get(name)];
      if (imported) imports.push(imported.statement);
      if (declared) declarations.push(supply(name, declared));
      for (const member of removedMembers.filter((one) => nameOf(one.was?.node) === name)) {
        const back = wayBack(member);
        if (back && member.was && back.text !== edit.text) edits.push(back);
        if (member.was) supply(name, member.was.node);
      }
    }
    const insert = (at: number, parts: string[]) =>
      parts.length > 0
        ? [{ start: at, end: at, text: parts.map((part) => `${part.replace(/;$/, '')};\n`).join('') }]
        : [];
    const holder = now.statements.find(({ end }) => (end ?? 0) > edit.start);
    const ordered = declarations.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)).map(oldText);
    return {
      edits: [
        ...insert(now.statements[0]?.start ?? 0, imports),
        ...insert(holder?.start ?? edit.start, ordered),
        ...edits,
      ],
      needed: new Set([...needed].filter((name) => !supplied.has(name))),
    };
  }

  /** The way back for the smallest statement that holds a difference. A body with no braces has room for only one. */
  function stepsIn(unit: SyntaxNode, same: Difference[]): Step[] {
    const listed = new Set<SyntaxNode | undefined>();
    walk(
      unit,
      (node, parent) =>
        void (
          /^(BlockStatement|SwitchCase)$/.test(parent?.type ?? '') &&
          /(Statement|Declaration)$/.test(node.type) &&
          listed.add(node)
        ),
    );
    const placed = (node: SyntaxNode) => ({
      start: node.start ?? 0,
      end: node.end ?? 0,
      line: rangeOf(node)[0],
      endLine: rangeOf(node)[1],
    });
    const steps = same.map((difference): Step => {
      const { was: old, now: today, before, after, within } = difference;
      if (today && listed.has(today.node))
        return { ...placed(today.node), text: old ? oldText(old.node) : ';' };
      const at = listed.has(before) ? before?.end : listed.has(after) ? after?.start : undefined;
      const line = lineOf(difference);
      if (old && !today && at)
        return { start: at, end: at, line, endLine: line, text: `;${oldText(old.node)};\n` };
      const holder = within.findLast((pair) => listed.has(pair.now.node) || pair.now.node === unit) as Pair;
      return { ...placed(holder.now.node), line, endLine: line, text: oldText(holder.was.node) };
    });
    return [
      ...new Map(steps.toReversed().map((step) => [`${step.start} ${step.end} ${step.text}`, step])).values(),
    ].reverse();
  }

  function asPart(part: Step[]): EditPart {
    const own = part.map(({ start, end, text }) => ({ start, end, text }));
    const place = {
      start: Math.min(...own.map(({ start }) => start)),
      end: Math.max(...own.map(({ end }) => end)),
    };
    const support = supportOf({ ...place, text: own.map(({ text }) => text).join('\n') });
    return { ...linesOfPart(part), place, edits: [...support.edits, ...own] };
  }

  const undoable = differences.filter(isUndoable);
  return [...groupBy(undoable, (difference) => unitOf(difference) ?? difference).values()].flatMap((same) => {
    const [first] = same as [Difference];
    const edit = wayBack(first);
    const bare = (text: string) => text.replace(/[\s,;]/g, '');
    if (!edit || (edit.end > edit.start && bare(edit.text) === bare(now.text.slice(edit.start, edit.end))))
      return [];
    const { edits, needed } = supportOf(edit);
    const unit = unitOf(first)?.now.node;
    const body = unit && 'body' in unit && isFunction(unit) ? (unit.body as SyntaxNode) : undefined;
    const named = [...first.within.map((pair) => pair.now.node), (first.now ?? first.was)?.node];
    const holders = named.slice(0, unit ? named.indexOf(unit) + 1 : undefined);
    const lines = same.map(lineOf);
    return {
      file: now.file,
      line: Math.min(...lines),
      endLine: Math.max(
        ...lines,
        ...same.map((one) => (one.now && !one.isOwn ? rangeOf(one.now.node)[1] : 0)),
      ),
      name:
        unique(holders.flatMap((node) => (node && node.type !== 'Identifier' && nameOf(node)) || [])).join(
          '.',
        ) || undefined,
      edits: [...edits, edit],
      place: { start: body?.start ?? edit.start, end: body?.end ?? edit.end },
      parts: unit && body ? partsOf(stepsIn(unit, same), now.text, edit).map(asPart) : undefined,
      lacks: [...needed].find((name) => names.gone.has(name)),
    };
  });
}

/** The outermost function around a difference or, outside any, its member or its top-level statement. */
function unitOf({ within }: Difference): Pair | undefined {
  const inClass = within.findIndex(({ now }) => now.node.type === 'ClassBody');
  return within.find(({ now }) => isFunction(now.node)) ?? within[inClass + 1];
}

function isMember({ within }: Difference): boolean {
  return within.at(-1)?.now.node.type === 'ClassBody' && !within.some(({ now }) => isFunction(now.node));
}

/** New declarations are left to mutation, and nothing can notice one that comes back unused. */
function isUndoable(difference: Difference): boolean {
  const { was, now, within } = difference;
  if (within.some((pair) => isFunction(pair.now.node)) || (was && now)) return true;
  const isLoose = within.length === 0 || isMember(difference);
  if (now)
    return (
      !definesFunction(now.node) &&
      !(isLoose && (isDeclaration(now.node) || now.node.type === 'VariableDeclaration'))
    );
  return within.length > 0 || !(was && (isDeclaration(was.node) || was.node.type === 'VariableDeclaration'));
}

/** A shape's node leaves out the `export` before it. */
function startOfStatement({ statements, text }: Module, node?: SyntaxNode): number {
  const statement = statements.find(({ end }) => node && (end ?? 0) > (node.start ?? 0));
  return statement?.start ?? statements.at(-1)?.end ?? text.length;
}
