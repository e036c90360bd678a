import { groupBy, linesOf, outlineOf, type SourceEdit, type TextEdit } from '@codedecay/core';
import { diffArrays } from 'diff';
import { withNames, wordsIn } from './names';
import { spellingOf, type PlacedHunk } from './text';
import { functionsIn, pairFunctions, type TextFunction } from './text-functions';
import { linesOfPart, partsOf, type Step } from './parts';

/** Also a line of Go's block of imports, and of Python's list of them in brackets. */
const IMPORT_LINE = /^\s*(import\b.*|from\b.*|(\w+ )?"[^"\s]*"|\w+,)$/gm;

const GO_IMPORT = /^\s*(?:import )?"(?:.*\/)?(\w+)"\s*$/;
/** More edits than this, undone at once, say little about any of them. */
const MOST_WIDENED = 10;

/** The way back for one function, or for a part of a hunk outside any. */
interface Piece extends TextEdit {
  line: number;
  endLine: number;
  name?: string;
  /** It runs nothing by itself, as an import or a removed function does. */
  isSupport?: boolean;
  steps?: Step[];
}

const holds = ({ first, last }: TextFunction, line: number) => first <= line && line <= last;
const holderOf = (functions: TextFunction[], line: number) => functions.find((one) => holds(one, line));
const joined = (lines: string[]) => lines.map((line) => `${line}\n`).join('');

/**
 * The edits to existing code in a language that we do not parse. A function goes back whole, since git's
 * hunks cut across functions wherever a brace or a line happens to match.
 */
export function editsOfText(file: string, before: string, text: string, hunks: PlacedHunk[]): SourceEdit[] {
  const [oldCode, code] = [outlineOf(file, before).code, outlineOf(file, text).code];
  const [old, today] = [functionsIn(file, before), functionsIn(file, text)];
  const pairs = pairFunctions(old, today);
  const renamed = new Map([...pairs].map(([now, was]) => [was.name, now.name]));
  const oldText = (lines: string[]) => withNames(renamed, joined(lines));
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const offsetOf = (line: number) => starts[line - 1] ?? text.length;

  const written = hunks.flatMap(({ line, added }) => linesOf([line, line + added - 1]));
  const removedCode = hunks.flatMap(({ line, oldLine, removed }) =>
    removed.flatMap((_, at) => (oldCode.has(oldLine + at) ? { from: oldLine + at, at: line } : [])),
  );

  function ofFunction(now: TextFunction, was: TextFunction): Piece[] {
    // A docstring is no code.
    const lines = written.filter((line) => holds(now, line) && code.has(line));
    const removal = removedCode.find(({ from }) => holds(was, from));
    const line = lines[0] ?? (removal && Math.min(Math.max(removal.at, now.first), now.last));
    const back = oldText(was.lines);
    if (!line || spellingOf(file, back) === spellingOf(file, joined(now.lines))) return [];
    const [start, end] = [offsetOf(now.first), offsetOf(now.last + 1)];
    return [
      {
        line,
        endLine: lines.at(-1) ?? line,
        name: now.name,
        start,
        end,
        text: back,
        steps: stepsIn(now, was),
      },
    ];
  }

  /** Lines that have only taken the place of as many others go back one by one. */
  function stepsIn(now: TextFunction, was: TextFunction): Step[] {
    const runs: { line: number; old: string[]; count: number }[] = [];
    let [line, isOpen] = [now.first, false];
    for (const { added, removed, value } of diffArrays(was.lines, now.lines)) {
      if ((added || removed) && !isOpen) runs.push({ line, old: [], count: 0 });
      isOpen = added || removed;
      if (isOpen) Object.assign(runs.at(-1) ?? {}, removed ? { old: value } : { count: value.length });
      if (!removed) line += value.length;
    }
    return runs
      .flatMap((run) =>
        run.count === run.old.length
          ? run.old.map((one, at) => ({ line: run.line + at, old: [one], count: 1 }))
          : run,
      )
      .filter(
        ({ line, count }) => count === 0 || linesOf([line, line + count - 1]).some((one) => code.has(one)),
      )
      .map(({ line, old, count }) => ({
        ...{ line: Math.min(line, now.last), endLine: Math.min(line + Math.max(0, count - 1), now.last) },
        ...{ start: offsetOf(line), end: offsetOf(line + count), text: oldText(old) },
      }))
      .filter(
        ({ start, end, text: back }) => spellingOf(file, back) !== spellingOf(file, text.slice(start, end)),
      );
  }

  function outsideFunctions({ line, added, removed, oldLine }: PlacedHunk): Piece[] {
    const loose = linesOf([line, line + added - 1]).filter((one) => !holderOf(today, one));
    const wasLoose = (_: string, at: number) => !holderOf(old, oldLine + at);
    const lines = loose.filter((one) => code.has(one));
    // A new name at the top of a file is as new as a new function.
    const isSupport = !removed.some((one, at) => wasLoose(one, at) && oldCode.has(oldLine + at));
    const common = { line: lines[0] ?? line, endLine: lines.at(-1) ?? line, isSupport };
    const start = offsetOf(loose[0] ?? holderOf(today, line)?.first ?? line);
    const gone = old.filter(
      (was) => oldLine <= was.first && was.first < oldLine + removed.length && !renamed.has(was.name),
    );
    const back = oldText(removed.filter(wasLoose));
    const isSame = spellingOf(file, back) === spellingOf(file, loose.map(lineAt).join(''));
    return [
      ...gone.map(({ lines }) => ({ ...common, isSupport: true, start, end: start, text: oldText(lines) })),
      ...(isSame ? [] : [{ ...common, start, end: start, text: back }]),
      ...(isSame ? [] : loose).map((one) => ({
        ...common,
        start: offsetOf(one),
        end: offsetOf(one + 1),
        text: '',
      })),
    ];
  }
  const lineAt = (line: number) => text.slice(offsetOf(line), offsetOf(line + 1));

  const pieces = [
    ...[...pairs].flatMap(([now, was]) => ofFunction(now, was)),
    ...hunks.flatMap(outsideFunctions),
  ];
  const [support, own] = [
    pieces.filter(({ isSupport }) => isSupport),
    pieces.filter(({ isSupport }) => !isSupport).sort((a, b) => a.line - b.line),
  ];
  const importsIn = (source: string) => [...wordsIn(source.match(IMPORT_LINE)?.join('\n') ?? '')];
  const present = new Set([...importsIn(text), ...today.map(({ name }) => name)]);
  const namesIn = (source: string) => [
    ...importsIn(source),
    ...old.map(({ name }) => name).filter((name) => source.includes(`${name}(`)),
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

  const groups = [...groupBy(own, (piece) => (piece.name ? piece : piece.line)).values()];
  const wider = groups.length > 1 && groups.length <= MOST_WIDENED ? wayBack(own) : undefined;
  return groups.map((same) => {
    const [{ line, endLine, name, start, end, steps = [] }] = same as [Piece];
    const place = { start, end };
    const parts = partsOf(steps, text, place).map((part) => ({
      ...linesOfPart(part),
      place,
      edits: wayBack(part),
    }));
    return { file, line, endLine, name, edits: wayBack(same), wider, place, parts };
  });
}
