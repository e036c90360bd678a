import {
  addedLines,
  isScript,
  languageOf,
  lazy,
  linesOf,
  outlineOf,
  scriptRangesOf,
  sortLines,
  unique,
} from '@codedecay/core';
import type { SourceEdit } from '@codedecay/core';
import type { ChangedFile, Meaning, History } from '../scope';
import { bridgesOf } from './bridges';
import { compare } from './compare';
import { isDeclaration, nameOf } from './declarations';
import { moduleIdOf, readModule } from './module';
import { findMoves, originComparer, type Move, type Versions } from './moves';
import { editsOfScript, type Names } from './script-edits';
import { meaningOfScript } from './script-lines';
import { Shaper } from './shape';
import { meaningfulHunks, textBefore, type PlacedHunk } from './text';
import { editsOfText } from './text-edits';

/** The change by meaning. */
export interface Meanings {
  /** Nothing comes back for a file in which each added line of code is a change. */
  of(file: string): Meaning | undefined;
  editsOf(file: string): SourceEdit[];
  /** What to add to which file, so that the base's tests find code that has moved or has another name. */
  bridges(): Record<string, string>;
}

/** Compares each changed source file with the merge base's. */
export function readMeanings(scope: History): Meanings {
  const sources = scope.files.filter(({ kind, status }) => kind === 'source' && status !== 'submodule');
  const textOf = ({ file }: ChangedFile) => scope.textOf(file) ?? '';
  const oldTextOf = (change: ChangedFile) =>
    change.status === 'deleted' ? scope.textAtBase(change.file) : textBefore(textOf(change), change.hunks);
  const scripts = compareScripts(sources, textOf, oldTextOf);

  const moves = findMoves([...scripts.values()]);
  const renames = [...scripts.values()].flatMap(({ was, now, renamed }): Move[] =>
    renamed.flatMap((pair) =>
      was && now && pair.within.length === 0
        ? { from: { module: was, shape: pair.was }, to: { module: now, shape: pair.now } }
        : [],
    ),
  );
  const movedShapes = new Set(moves.flatMap(({ from, to }) => [from.shape, to.shape]));
  for (const script of scripts.values()) {
    script.moved.push(...moves.filter(({ to }) => to.module === script.now).map(({ to }) => to.shape));
    script.differences = script.differences.filter(({ was, now = was }) => !now || !movedShapes.has(now));
  }
  const isSame = originComparer([...moves, ...renames]);
  const names = lazy(() => namesIn([...scripts.values()]));
  const hunksOf = (change: ChangedFile) =>
    meaningfulHunks(change.file, oldTextOf(change), textOf(change), change.hunks);
  const byFile = new Map(
    sources.filter(({ status }) => status !== 'deleted').map((change) => [change.file, change]),
  );

  return {
    of(file) {
      const [change, script] = [byFile.get(file), scripts.get(file)];
      if (!change || (change.status === 'added' && !script?.moved.length)) return undefined;
      if (!script)
        return scriptRangesOf(file, textOf(change)).length > 0
          ? undefined
          : meaningOfText(change, hunksOf(change), oldTextOf(change));
      const { was, now } = script;
      const lines = { added: new Set(addedLines(change)), code: outlineOf(file, textOf(change)).code };
      const meaning = meaningOfScript(
        script,
        lines,
        (name) => !was || !now || isSame(name, was, now) || followsFile(name, script, sources),
      );
      if (languageOf(file) !== 'component') return meaning;
      const template = outlineOf(file, textOf(change)).optional;
      const markup = meaningOfText(change, hunksOf(change), '').lines.filter((line) => template?.has(line));
      return { ...meaning, lines: sortLines(unique([...meaning.lines, ...markup])) };
    },
    editsOf(file) {
      const [change, script] = [byFile.get(file), scripts.get(file)];
      if (!change || change.status === 'added') return [];
      if (script)
        return script.was && script.now
          ? editsOfScript(script.was, script.now, script.differences, names())
          : [];
      const hasScripts = scriptRangesOf(file, textOf(change)).length > 0;
      return hasScripts ? [] : editsOfText(file, oldTextOf(change), textOf(change), hunksOf(change));
    },
    bridges: () => bridgesOf([...scripts.values()], [...moves, ...renames]),
  };
}

/** Files that do not parse are left out, and so count line by line. */
function compareScripts(
  sources: ChangedFile[],
  textOf: (change: ChangedFile) => string,
  oldTextOf: (change: ChangedFile) => string,
): Map<string, Versions> {
  const shaper = new Shaper();
  const renamed = new Map(
    sources.flatMap(({ file, previous }) => (previous ? [[moduleIdOf(previous), moduleIdOf(file)]] : [])),
  );
  const scripts = new Map<string, Versions>();

  function add(change: ChangedFile): void {
    const { file, previous = file, status } = change;
    if (!isScript(file)) return;
    try {
      const was =
        status === 'added'
          ? undefined
          : readModule(previous, oldTextOf(change), shaper, (id) => renamed.get(id) ?? id);
      const now = status === 'deleted' ? undefined : readModule(file, textOf(change), shaper);
      if ((was || status === 'added') && (now || status === 'deleted'))
        scripts.set(file, { was, now, ...compare(was?.shapes ?? [], now?.shapes ?? []) });
    } catch (error) {
      // Generated code can nest deeper than the call stack allows.
      if (!(error instanceof RangeError)) throw error;
    }
  }
  sources.filter(({ status }) => status !== 'added').forEach(add);
  // A new file matters only as a place that code may have moved to.
  const losesCode = [...scripts.values()].some(({ differences }) =>
    differences.some(({ now, within }) => !now && within.length === 0),
  );
  if (losesCode) sources.filter(({ status }) => status === 'added').forEach(add);
  return scripts;
}

function meaningOfText({ file }: ChangedFile, hunks: PlacedHunk[], before: string): Meaning {
  const removals = hunks.filter(({ added }) => added === 0);
  const { code } = outlineOf(file, removals.length > 0 ? before : '');
  const removesCode = ({ oldLine, removed }: PlacedHunk) => removed.some((_, at) => code.has(oldLine + at));
  return {
    lines: hunks.flatMap(({ line, added }) => linesOf([line, line + added - 1])),
    loadLines: [],
    moved: [],
    removals: removals.filter(removesCode).map(({ line }) => line),
  };
}

/** An import by an alias that only follows a renamed file: the last parts of its path tell. */
function followsFile(name: string, { was, now }: Versions, sources: ChangedFile[]): boolean {
  const [before, after] = [was?.imports.get(name), now?.imports.get(name)];
  const names = (file: string, path = '') =>
    `/${moduleIdOf(file)}`.endsWith(moduleIdOf(path).replace(/^[^/]*/, '') || '\0');
  return (
    before?.imported === after?.imported &&
    sources.some(
      ({ file, previous }) => previous && names(previous, before?.path) && names(file, after?.path),
    )
  );
}

function namesIn(scripts: Versions[]): Names {
  const isShared = (depth: number, type?: string) => depth === 0 || type === 'ClassBody';
  const declaredIn = (side: 'was' | 'now') =>
    scripts.flatMap(({ differences }) =>
      differences.flatMap(({ within, [side]: shape }) =>
        shape && isDeclaration(shape.node) && isShared(within.length, within.at(-1)?.now.node.type)
          ? (nameOf(shape.node) ?? [])
          : [],
      ),
    );
  const renamed = scripts
    .flatMap((script) => script.renamed)
    .filter(({ within }) => isShared(within.length, within.at(-1)?.now.node.type));
  const kept = new Set([
    ...declaredIn('now'),
    ...scripts.flatMap(({ now }) => [...(now?.declared.keys() ?? [])]),
  ]);
  return {
    renamed: new Map(renamed.map(({ was, now }) => [nameOf(was.node) ?? '', nameOf(now.node) ?? ''])),
    gone: new Set(declaredIn('was').filter((name) => !kept.has(name) && name !== 'default')),
  };
}
