import { mutate, type CollectContext, type Collected, type StrykerPlan } from '@codedecay/adapters';
import {
  groupBy,
  listSome,
  outlineOf,
  plural,
  readText,
  toRanges,
  type BaseFile,
  type Mutant,
  type TestResult,
} from '@codedecay/core';
import { didRun } from '../judge/lines';
import { freshScratch, type OldProject } from './old-project';

/** The most lines that one replay mutates. docs/weakened-tests.md states it. */
const MUTATION_BUDGET_LINES = 400;

type TestRun = Collected & { tests: TestResult[] };

interface Replaying {
  context: CollectContext<unknown>;
  old: OldProject;
  stryker: StrykerPlan;
  baseFiles: BaseFile[];
  /** The run of all the old tests. */
  run: TestRun;
  /** Runs the old tests again, or only these files of the project. */
  runOld(files?: string[]): Promise<TestRun>;
}

/** The mutants that survive today's tests and that the old tests kill. */
export async function findLostAssertions(
  replaying: Replaying,
): Promise<{ mutants: Mutant[]; warnings: string[] }> {
  const { context, old, stryker } = replaying;
  const reached = await reachedLines(replaying);
  const [within, beyond] = [reached.slice(0, MUTATION_BUDGET_LINES), reached.slice(MUTATION_BUDGET_LINES)];
  const leftOut = [...groupBy(beyond, ({ file }) => file)].map(
    ([file, [first]]) => `${file} from line ${first?.line}`,
  );
  const warnings =
    beyond.length > 0
      ? [
          `The edited tests reach more than ${MUTATION_BUDGET_LINES} lines, so ${plural(beyond.length, 'line')} got no mutants: ${listSome(leftOut, 20)}.`,
        ]
      : [];

  const lines = [...groupBy(within, ({ file }) => file)].map(([file, own]) => {
    const { code } = outlineOf(file, context.folder.workspace.read(file) ?? '');
    return [
      file,
      toRanges(
        own.map(({ line }) => line),
        (line) => !code.has(line),
      ),
    ];
  });
  const survivors = (
    await mutate(freshScratch(context), stryker, { targets: Object.fromEntries(lines) })
  ).filter(({ status }) => status === 'survived');
  if (survivors.length === 0) return { mutants: [], warnings };

  await silenceFailingTests(replaying);
  const before = await mutate(old.context(), stryker, {
    targets: Object.fromEntries(groupBy(survivors, ({ file }) => file)),
  });
  // A timeout can come from a busy machine, and must not accuse a change.
  const killers = new Map(
    before.filter(({ status }) => status === 'killed').map((mutant) => [identityOf(mutant), mutant]),
  );
  return { mutants: survivors.filter((mutant) => killers.has(identityOf(mutant))), warnings };
}

/** The lines that the old versions of the edited tests run. An edited helper or config reaches all. */
async function reachedLines({
  context,
  baseFiles,
  run,
  runOld,
}: Replaying): Promise<{ file: string; line: number }[]> {
  const testFiles = new Set(run.tests.map(({ file }) => file));
  const edited = baseFiles.filter(({ blob }) => blob).map(({ file }) => file);
  const isPart = edited.every((file) => testFiles.has(file)) && edited.length < testFiles.size;
  const { coverage } = isPart ? await runOld(edited) : run;
  return Object.entries(coverage?.files ?? {}).flatMap(([file, own]) => {
    const outline = outlineOf(file, context.folder.workspace.read(file) ?? '');
    return [...outline.code].filter((line) => didRun(own, outline, line)).map((line) => ({ file, line }));
  });
}

/** Stryker starts only when every test passes, and an old test that fails anyway kills nothing. */
async function silenceFailingTests({ old, run, runOld }: Replaying): Promise<void> {
  const failing = (tests: TestResult[]) =>
    groupBy(
      tests.filter(({ status }) => status === 'failed' || status === 'broken'),
      ({ file }) => file,
    );
  if (failing(run.tests).size === 0) return;
  for (const [file, tests] of failing(run.tests)) {
    if (!file) continue;
    const lines = readText(old.path(file)).split('\n');
    const skipped = lines.map((text, at) =>
      tests.some(({ line }) => line === at + 1) ? text.replace(/\b(it|test)(?=\s*[.(])/, '$1.skip') : text,
    );
    old.write(file, skipped.join('\n'));
  }
  for (const file of failing((await runOld()).tests).keys()) if (file) old.write(file);
}

function identityOf({ file, line, column, endLine, endColumn, mutator, replacement }: Mutant): string {
  return JSON.stringify([file, line, column, endLine, endColumn, mutator, replacement]);
}
