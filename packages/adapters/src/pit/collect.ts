import { CheckFailure, type CommandResult } from '@codedecay/core';
import { exitFailure, type CollectContext, type Collected, type FoundReport } from '../adapter';
import type { PitPlan } from './plan';
import { readPitReports } from './reports';
import { runMaven } from './run-maven';

const NOTHING_TO_MUTATE = { skipped: 'There is nothing to mutate in this change.' };

export async function collectPit(context: CollectContext<PitPlan>): Promise<Collected> {
  const { plan, focus } = context;
  const run = plan.mode === 'maven' ? await runMaven(context, plan) : await runOwn(context, plan);
  if (!run) return NOTHING_TO_MUTATE;

  const { result, found } = run;
  const output = `${result?.stdout}\n${result?.stderr}`;
  const failure = result && !missesOnlyThreshold(output) ? exitFailure(result) : undefined;
  if (failure) return { failure };

  if (found.length === 0) {
    const foundNone = output.includes('No mutations found');
    if (foundNone && focus) return NOTHING_TO_MUTATE;
    throw new CheckFailure(
      'no-evidence',
      foundNone ? 'PIT found nothing to mutate. Check its targetClasses.' : noReport(plan),
    );
  }
  return readPitReports(found, context);
}

async function runOwn(
  context: CollectContext<PitPlan>,
  { command, pattern }: PitPlan & { mode: 'reports' },
): Promise<{ result?: CommandResult; found: FoundReport[] }> {
  if (!command) return { found: await context.findReports([pattern]) };
  let result: CommandResult | undefined;
  const writtenBy = async () => (result = await context.run(command));
  const found = await context.findReports([pattern], { writtenBy, optional: true });
  return { result, found };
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
