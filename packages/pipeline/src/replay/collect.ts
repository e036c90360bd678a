import {
  defineAdapter,
  combineResults,
  hasRun,
  runSuite,
  type CollectContext,
  type Collected,
} from '@codedecay/adapters';
import { CheckFailure, firstLine, plural, type TestResult } from '@codedecay/core';
import { findLostAssertions } from './lost-assertions';
import { OldProject } from './old-project';
import { REPLAY, type ReplayPlan } from './plan';

export const replay = defineAdapter({
  kind: REPLAY,
  name: 'Replay',
  evidenceKind: 'test',
  capabilities: ['test-execution'],
  timeoutMs: 120_000,
  settings: {},
  plan(): never {
    throw new Error('a replay is planned from its coverage check');
  },
  collect: collectReplay,
});

async function collectReplay(context: CollectContext<ReplayPlan>): Promise<Collected> {
  const { plan, baseFiles } = context;
  if (!baseFiles) return { skipped: 'The change weakens no test.' };

  const old = new OldProject(context, baseFiles);
  const runOld = async (files?: string[]) => {
    const results = [];
    for (const suite of context.check.suites)
      results.push(await runSuite(old.context(), suite, { coverage: true, files, args: context.check.args }));
    const { tests = [], ...rest } = combineResults(results);
    return { tests, ...rest };
  };

  let run: Awaited<ReturnType<typeof runOld>>;
  try {
    run = await runOld();
  } catch (error) {
    // A change may replace the runner or a transformer, and the old config then cannot start.
    const restoresConfig = baseFiles.some(({ file }) => /config|package\.json|preset/.test(file));
    if (
      !restoresConfig ||
      !(error instanceof CheckFailure) ||
      !['no-evidence', 'missing-tool'].includes(error.mode)
    )
      throw error;
    const reason = `The old test setup no longer starts, so it proves nothing either way. ${error.message}`;
    return {
      skipped: reason,
      warnings: [reason],
      replay: { covered: {}, killedOnlyBefore: [], rewritten: [] },
    };
  }

  // A file that does not load still runs the top of the modules that it imports, which is no coverage.
  const unloadable = run.tests.filter(({ status }) => status === 'broken');
  if (unloadable.length > 0) {
    for (const { file } of unloadable) if (file) old.write(file);
    run = await runOld();
  }
  if (!run.coverage)
    throw new CheckFailure('no-evidence', 'The old tests left no coverage. Their output says why.');

  const rewritten = run.tests.filter(({ status }) => status === 'failed');
  const assertions =
    plan.stryker &&
    (await findLostAssertions({ context, old, stryker: plan.stryker, baseFiles, run, runOld }));
  return {
    summary: `Replayed ${plural(run.tests.filter(hasRun).length, 'old test')} on today's source.`,
    warnings: [...unloadable.map(describeUnloadable), ...(assertions?.warnings ?? [])],
    replay: { covered: run.coverage.files, killedOnlyBefore: assertions?.mutants ?? [], rewritten },
  };
}

function describeUnloadable({ name, message = '' }: TestResult): string {
  const cause = firstLine(message);
  return `The old ${name} no longer loads, so it proves nothing either way${cause ? `: ${cause}` : '.'}`;
}
