import {
  checkError,
  CheckFailure,
  languageOf,
  listSome,
  type CommandResult,
  type Mutant,
} from '@codedecay/core';
import { findReports } from '../find-reports';
import { exitFailure, type CollectContext, type Collected, type FoundReport } from '../adapter';
import { runForReports, runningInCopy } from '../reports';
import { hasTests } from './maven';
import type { PitPlan } from './plan';
import { readPitReports } from './reports';
import { runMaven } from './run-maven';

const NOTHING_TO_MUTATE = { skipped: 'There is nothing to mutate in this change.' };

export async function collectPit(context: CollectContext<PitPlan>): Promise<Collected> {
  const {
    plan,
    change: { focus },
  } = context;
  const run = plan.mode === 'maven' ? await runMaven(context, plan) : await runOwn(context, plan);
  if (!run) return NOTHING_TO_MUTATE;

  const { result, found } = run;
  const output = `${result?.stdout}\n${result?.stderr}`;
  const failure = result && !missesOnlyThreshold(output) ? exitFailure(result) : undefined;
  if (failure) return { failure };

  const reading = found.length > 0 ? await readPitReports(found, context) : undefined;
  // In a build of several modules, PIT passes over one without tests and still succeeds.
  const passedOver = /Project has .*no tests/.test(output) ? untested(context, reading?.mutants) : [];
  if (passedOver.length > 0) {
    const message = `PIT did not mutate ${listSome(passedOver)}: its module has no tests. Add one, or list the file in gate.exclude.`;
    return { ...reading, failure: checkError('no-evidence', message) };
  }
  if (reading) return reading;

  const foundNone = output.includes('No mutations found');
  if (foundNone && focus) return NOTHING_TO_MUTATE;
  throw new CheckFailure(
    'no-evidence',
    foundNone ? 'PIT found nothing to mutate. Check its targetClasses.' : noReport(plan),
  );
}

function untested(
  { folder, change: { focus = {} } }: CollectContext<PitPlan>,
  mutants: Mutant[] = [],
): string[] {
  const mutated = new Set(mutants.map(({ file }) => file));
  return Object.keys(focus).filter(
    (file) => languageOf(file) === 'jvm' && !mutated.has(file) && !hasTests(folder, file),
  );
}

async function runOwn(
  context: CollectContext<PitPlan>,
  { command, pattern }: PitPlan & { mode: 'reports' },
): Promise<{ result?: CommandResult; found: FoundReport[] }> {
  if (!command) return { found: await findReports(context.folder.workspaceRoot, [pattern]) };
  return runForReports(context, [pattern], () => runningInCopy(context, [pattern]).run(command));
}

/**
 * The build's own thresholds fail it after the report is written. They are meant for the whole project,
 * and the gate has its own. But a module that Maven then skipped has no report.
 */
function missesOnlyThreshold(output: string): boolean {
  return (
    /(score|coverage) of \S+ is below threshold|surviving mutants, but only/.test(output) &&
    !/ SKIPPED\s*$/m.test(output)
  );
}

function noReport(plan: PitPlan): string {
  const place = plan.mode === 'reports' ? `report at ${plan.pattern}` : 'mutations.xml';
  return `PIT wrote no ${place} in this run. Check that the project has tests, and that PIT's outputFormats include XML.`;
}
