import { groupBy, linesOf, outlineOf, type Outline, type SourceEdit, type TextEdit } from '@codedecay/core';
import { wordsIn } from './script-edits';
import type { PlacedHunk } from './text';

type Definition = NonNullable<Outline['functions']>[number];

/** Also a line of Go's block of imports, and of Python's list of them in brackets. */
const IMPORT_LINE = /^\s*(import\b.*|from\b.*|(\w+ )?"[^"\s]*"|\w+,)$/gm;

const GO_IMPORT = /^\s*(?:import )?"(?:.*\/)?(\w+)"\s*$/;
/** More edits than this, undone at once, say little about any of them. */
const MOST_WIDENED = 10;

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
  const importsIn = (source: string) => [...wordsIn(source.match(IMPORT_LINE)?.join('\n') ?? '')];
  const present = new Set([...importsIn(text), ...names]);
  const namesIn = (source: string) => [
    ...importsIn(source),
    ...[...oldNames].filter((name) => source.includes(`${name}(`)),
  ];
  function wayBack(some: Piece[]): TextEdit[] {
    const needed = wordsIn(some.map((piece) => piece.text).join('\n'));
    const isNeeded = (piece: Piece) =>
      namesIn(piece.text).some((name) => needed.has(name) && !present.has(name));
    // Go does not compile with an import that nothing uses.
    const isUnused = ({ start, end }: Piece) => {
      const name = file.endsWith('.go') && GO_IMPORT.exec(text.slice(start, end))?.[1];
      const isUndone = ({ index }: RegExpExecArray) =>
        some.some((piece) => piece.start <= index && index < piece.end);
      return (
        name && !needed.has(name) && [...text.matchAll(new RegExp(`\\b${name}\\.`, 'g'))].every(isUndone)
      );
    };
    const all = [...some, ...support.filter((piece) => isNeeded(piece) || isUnused(piece))];
    return all.map((piece) => ({ start: piece.start, end: piece.end, text: piece.text }));
  }

  const groups = [...groupBy(own, ({ owner, line }) => owner ?? line).values()];
  const wider = groups.length > 1 && groups.length <= MOST_WIDENED ? wayBack(own) : undefined;
  return groups.map((same) => {
    const [{ line, owner, start, end }] = same as [Piece];
    const endLine = Math.max(...same.map((piece) => piece.endLine));
    return { file, line, endLine, name: owner?.name, edits: wayBack(same), wider, place: { start, end } };
  });
}
