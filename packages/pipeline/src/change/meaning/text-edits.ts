import { groupBy, linesOf, outlineOf, type Outline, type SourceEdit, type TextEdit } from '@codedecay/core';
import { wordsIn } from './script-edits';
import type { PlacedHunk } from './text';

type Definition = NonNullable<Outline['functions']>[number];

/** A part of a hunk that belongs to one function, or to none. */
interface Piece extends TextEdit {
  line: number;
  endLine: number;
  owner?: Definition;
  /** It runs nothing by itself, as an import or a removed function does. */
  isSupport: boolean;
}

/** The edits to existing code in a language that we do not parse: the hunks of each function together. */
export function editsOfText(file: string, before: string, text: string, hunks: PlacedHunk[]): SourceEdit[] {
  const [old, today] = [outlineOf(file, before), outlineOf(file, text)];
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offsetOf = (line: number) => starts[line - 1] ?? text.length;
  const namesOf = ({ functions = [] }: Outline) => new Set(functions.map(({ name }) => name));
  const [oldNames, names] = [namesOf(old), namesOf(today)];
  const ownerIn = ({ functions = [] }: Outline, line: number) =>
    functions.find(({ first, last }) => first <= line && line <= last);
  const changed = new Set(hunks.flatMap(({ line, added }) => linesOf([line, line + added - 1])));
  const isNew = (one?: Definition) =>
    one !== undefined &&
    !oldNames.has(one.name) &&
    linesOf([one.first, one.last]).every((line) => changed.has(line) || !today.code.has(line));

  const pieces = hunks.flatMap(({ line, added, removed, oldLine }): Piece[] => {
    const kept = linesOf([line, line + added - 1]).filter((one) => !isNew(ownerIn(today, one)));
    const oldCode = linesOf([oldLine, oldLine + removed.length - 1]).filter((one) => old.code.has(one));
    const stayed = oldCode.map((one) => ownerIn(old, one)).filter((one) => !one || names.has(one.name));
    const code = kept.filter((one) => today.code.has(one));
    const owner =
      code.length > 0
        ? ownerIn(today, code[0] ?? 0)
        : today.functions?.find(({ name }) => name === stayed[0]?.name);
    // A new name at the top of a file is as new as a new function.
    const isSupport = stayed.length === 0 && (code.length === 0 || !owner);
    const common = { line: code[0] ?? line, endLine: code.at(-1) ?? line, owner, isSupport };
    const back = { start: offsetOf(kept[0] ?? line), text: removed.map((one) => `${one}\n`).join('') };
    return [
      { ...common, ...back, end: back.start },
      ...kept.map((one) => ({ ...common, start: offsetOf(one), end: offsetOf(one + 1), text: '' })),
    ];
  });

  const [support, own] = [
    pieces.filter(({ isSupport }) => isSupport),
    pieces.filter(({ isSupport }) => !isSupport),
  ];
  const present = wordsIn(text);
  return [...groupBy(own, ({ owner, line }) => owner ?? line).values()].map((same) => {
    const [first] = same as [Piece];
    const needed = wordsIn(same.map((piece) => piece.text).join('\n'));
    const isNeeded = (piece: Piece) =>
      [...wordsIn(piece.text)].some((word) => needed.has(word) && !present.has(word));
    // Go does not compile with an import that nothing uses.
    const isUnused = ({ start, end }: Piece) => {
      const name =
        file.endsWith('.go') && /^\s*(?:import )?"(?:.*\/)?(\w+)"\s*$/.exec(text.slice(start, end))?.[1];
      const uses = name ? [...text.matchAll(new RegExp(`\\b${name}\\.`, 'g'))] : undefined;
      return (
        uses?.every(({ index }) => same.some((piece) => piece.start <= index && index < piece.end)) &&
        !needed.has(name || '')
      );
    };
    const edits = [...same, ...support.filter((piece) => isNeeded(piece) || isUnused(piece))];
    return {
      file,
      line: first.line,
      endLine: Math.max(...same.map(({ endLine }) => endLine)),
      name: first.owner?.name,
      edits: edits.map(({ start, end, text: back }) => ({ start, end, text: back })),
      place: { start: first.start, end: first.end },
    };
  });
}
