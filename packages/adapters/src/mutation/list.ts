import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  CheckFailure,
  compareText,
  groupBy,
  keepStart,
  languageOf,
  linesOf,
  memoize,
  placesIn,
  readText,
  shellCommand,
  type Mutant,
  type MutationTargets,
  type Suite,
} from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import { cacheFolder, type Fault } from '@codedecay/trials';
import type { CollectContext, MadeFault } from '../adapter';
import { diffOf } from '../formats/mutation-json';
import { toSpan } from '../mutants';

/** By language: the program that lists its mutants with the language's own parser. */
const LISTERS: Record<string, string[]> = {
  python: ['python-list.inside.py'],
  go: ['go-list.inside.go', 'go-mutants.inside.go', 'go-source.inside.go'],
};
/** Their operator may stand on any of their lines. */
const INFIX = /^(ConditionalExpression|(Equality|Logical|Arithmetic)Operator)$/;

/** What a lister prints a list of. Its offsets count bytes of UTF-8. */
interface Listed extends Pick<Mutant, 'file' | 'mutator'> {
  start: number;
  end: number;
  replacement: string;
  /** The replacement in a form that compiles, as Go refuses a variable that nothing reads. */
  text?: string;
  /** The arid rule that it falls under, `comment`, or `unguarded`. */
  leftOut?: string | null;
  switch?: Fault['switch'] | null;
}

export interface MutationPlan {
  skipArid: boolean;
  budgetMs?: number;
}
type Context = CollectContext<MutationPlan>;

export function isMutable(suite: Suite): boolean {
  return runnerOf(suite).languages.some((language) => language in LISTERS);
}

/** The mutants of the targets in each language that a suite can try. Each is `ignored`, or else `undecided`. */
export async function listFaults(context: Context, targets: MutationTargets): Promise<MadeFault[]> {
  const { folder, engine } = context;
  const suites = [engine, ...engine.creditors()].flatMap(({ check }) => check.suites.filter(isMutable));
  const textOf = memoize((file: string) => readText(folder.workspace.path(file)));
  const faults: MadeFault[] = [];
  for (const [language = '', files] of groupBy(Object.keys(targets), languageOf)) {
    const own = suites.filter((suite) => !suite.problem && runnerOf(suite).languages.includes(language));
    if (!own[0]) continue;
    const unguarded: string[] = [];
    for (const suite of own)
      unguarded.push(...((await runnerOf(suite).unguardedFiles?.(suite, context, cacheFolder())) ?? []));

    const listed = await ask(
      context,
      own[0],
      language,
      Object.fromEntries(files.map((file) => [file, textOf(file)])),
    );
    for (const [file, some] of groupBy(listed, (one) => one.file)) {
      const isUnguarded = unguarded.includes(file);
      const made = some
        .map((one) => (isUnguarded ? { ...one, leftOut: 'unguarded' } : one))
        .map(maker(textOf(file)));
      faults.push(...made.filter(({ mutant }) => isWithin(targets[file] ?? [], mutant)));
    }
  }
  return faults.sort(
    (a, b) => compareText(a.file, b.file) || (a.edits[0]?.start ?? 0) - (b.edits[0]?.start ?? 0),
  );
}

async function ask(
  context: Context,
  suite: Suite,
  language: string,
  files: Record<string, string>,
): Promise<Listed[]> {
  const { scratch, plan } = context;
  const folder = context.folder.at(suite.cwd);
  const [request, stdoutFile] = [join(scratch, 'list.json'), join(scratch, 'listed.json')];
  writeFileSync(request, JSON.stringify({ root: folder.workspaceRoot, skipArid: plan.skipArid, files }));
  const program = shellCommand([
    ...(LISTERS[language] ?? []).map((name) => join(import.meta.dirname, name)),
    request,
  ]);
  const { exitCode, stderr } = await context.run(
    [...suite.launcher, runnerOf(suite).programCommand?.(suite, folder, program)].join(' '),
    { cwd: folder.path(), env: suite.env, stdoutFile, isUnlisted: true },
  );
  if (exitCode !== 0)
    throw new CheckFailure('no-evidence', `The mutants cannot be listed: ${keepStart(stderr.trim(), 400)}`);
  return JSON.parse(readText(stdoutFile)) as Listed[];
}

function maker(source: string): (listed: Listed) => MadeFault {
  const [bytes, lines, { placeOf }] = [Buffer.from(source), source.split(/\r?\n/), placesIn(source)];
  const offsetOf = (at: number) =>
    bytes.length === source.length ? at : bytes.toString('utf8', 0, at).length;
  const inText = ({ start, end }: Pick<Listed, 'start' | 'end'>) => ({
    start: offsetOf(start),
    end: offsetOf(end),
  });
  return (listed) => {
    const { file, mutator, replacement, text = replacement, leftOut } = listed;
    const edit = { ...inText(listed), text };
    const [from, to] = [placeOf(edit.start), placeOf(edit.end)];
    const span = { ...from, endLine: to.line, endColumn: to.column };
    return {
      ...{ file, line: from.line, edits: [edit] },
      switch: listed.switch ? { ...listed.switch, ...inText(listed.switch) } : undefined,
      mutant: {
        ...{ file, ...span, mutator, replacement, diff: diffOf({ ...span, replacement: text }, lines) },
        ...(leftOut ? { status: 'ignored', leftOut } : { status: 'undecided' }),
      },
    };
  };
}

/** A literal or a call that opens on an unchanged line is left alone: it may hold hundreds of entries. */
function isWithin(ranges: MutationTargets[string], { line, endLine = line, mutator }: Mutant): boolean {
  const lines = linesOf([line, INFIX.test(mutator) ? endLine : line]);
  return ranges.map(toSpan).some((span) => lines.some((one) => span.line <= one && one <= span.endLine));
}
