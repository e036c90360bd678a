import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { CheckFailure, keepStart, listSome, readJsonIfValid, unique } from '@codedecay/core';
import type { CommandResult, Mutant, MutationTargets } from '@codedecay/core';
import { exitFailure, type CollectContext } from '../adapter';
import type { MutationReport } from '../formats/mutation-json';
import type { Budget } from '../trials';
import { strykerCommand, type DrivenPlan } from './plan';
import { failureOf, readMutants } from './report';
import { FILES, writeWrapper } from './wrapper';

type Context = CollectContext<unknown>;

/** The share of what is left of a budget in which Stryker starts mutants. */
const SHARE_OF_BUDGET = 0.6;
/** Stryker's first error, with the indented line that continues it. */
const FIRST_ERROR = /\bERROR \w+ (.+(?:\r?\n\t.*\S)?)/;

export interface StrykerRequest {
  targets: MutationTargets;
  budget: Budget;
  /** It runs no test, and so only lists the mutants. */
  onlyLists: boolean;
  /** The ids of mutants that it need not try. */
  skipped: string[];
  /** Time is kept for trials. */
  leavesTime: boolean;
}

export interface StrykerResult {
  mutants: Mutant[];
  traceOf: MutationReport['traceOf'];
  reportFile?: string;
  warnings: string[];
  /** Why there is nothing to mutate. */
  skipped?: string;
}

/** Starts Stryker once. Throws a `CheckFailure` where it ends before it has listed the mutants. */
export async function runStryker(
  context: Context,
  plan: DrivenPlan,
  request: StrykerRequest,
): Promise<StrykerResult> {
  const { folder, cores } = context;
  const { targets, budget, leavesTime } = request;
  const out = mkdtempSync(join(context.scratch, 'stryker-'));
  const stopAt = leavesTime && !request.onlyLists ? Date.now() + SHARE_OF_BUDGET * budget.leftMs : undefined;
  writeWrapper(folder, plan, { ...request, out, cores, stopAt: budget.isHard ? undefined : stopAt });
  const progressFile = join(out, FILES.progress);
  context.showProgress(() => describeProgress(progressFile));

  const command = strykerCommand(out, plan.args);
  const options = { cwd: folder.path(), env: plan.setup.tests?.env, timeoutMs: Math.max(budget.leftMs, 1) };
  const result = await context.run(command, options).catch((error: unknown) => {
    if (!(error instanceof CheckFailure) || error.mode !== 'timeout') throw error;
    if (!existsSync(progressFile)) throw budget.failure('No mutant was tried', 'stryker');
  });

  const excluded = readJsonIfValid<string[]>(join(out, FILES.excluded)) ?? [];
  const leftOut = `The "mutate" list of ${plan.setup.configFile} leaves out ${listSome(excluded)}.`;
  if (excluded.length === Object.keys(targets).length)
    return { mutants: [], traceOf: () => undefined, warnings: [], skipped: leftOut };

  const reportFile = [FILES.report, FILES.progress].map((name) => join(out, name)).find(existsSync);
  if (!reportFile) throw wroteNoReport(result);
  const failure = result && exitFailure(result, 'error');
  if (failure) throw new CheckFailure(failure.mode, failure.message);

  const { report, mutants } = await readMutants({ absolutePath: reportFile }, context);
  const unfinished =
    result && request.skipped.length === 0 && reportFile.endsWith(FILES.report) && failureOf(report);
  if (unfinished) throw new CheckFailure(unfinished.mode, unfinished.message);
  const warnings = [...(excluded.length > 0 ? [leftOut] : []), ...unseenFiles(result)];
  // Stryker's Jest runner knows a test by its name alone, and its own report keeps one file for each name.
  const traced = existsSync(progressFile)
    ? await readMutants({ absolutePath: progressFile }, context)
    : { report };
  return { mutants, traceOf: traced.report.traceOf, reportFile, warnings };
}

function describeProgress(progressFile: string): string {
  const report = readJsonIfValid<{ files: Record<string, { mutants: { status: string }[] }> }>(progressFile);
  const mutants = Object.values(report?.files ?? {}).flatMap((file) => file.mutants);
  const tried = mutants.filter(({ status }) => status !== 'Pending');
  return report ? `${tried.length} of ${mutants.length} tried` : 'first run of the tests';
}

function wroteNoReport(result: CommandResult | void): CheckFailure {
  const said = FIRST_ERROR.exec(`${result?.stdout}\n${result?.stderr}`)?.[1]?.replace(/\s+/g, ' ');
  const quote = said ? `It says: ${keepStart(said, 400)}` : 'Its output may say why.';
  return new CheckFailure(
    'no-evidence',
    `Stryker exited with code ${result?.exitCode} and wrote no report. ${quote}`,
  );
}

/** A file that Stryker does not find would otherwise look like one with nothing to mutate. */
function unseenFiles(result: CommandResult | void): string[] {
  const matches = result?.stdout.matchAll(
    /Glob pattern ".*\/(.+?)(?::[\d:-]+)?" did not result in any files/g,
  );
  const names = unique([...(matches ?? [])].map(([, name = '']) => name));
  return names.length > 0 ? [`Stryker did not find ${listSome(names)}. Check its ignorePatterns.`] : [];
}
