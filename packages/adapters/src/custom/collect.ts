import { CheckFailure, listSome, plural, unique, type Failure } from '@codedecay/core';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import { readReports, type Reading } from './reports';

export interface CustomPlan {
  command?: string;
  reportPath: string;
}

export async function collectCustom(context: CollectContext<CustomPlan>): Promise<Collected> {
  const { command, reportPath } = context.plan;
  let exit: Failure | undefined;
  const writtenBy = command ? async () => (exit = exitFailure(await context.run(command))) : undefined;

  try {
    const reading = await readReports(
      await context.findReports([reportPath], { writtenBy }),
      context.resolve,
    );
    return toCollected(reading, exit, context);
  } catch (error) {
    if (!exit || !(error instanceof CheckFailure)) throw error;
    throw new CheckFailure(error.mode, `${exit.message} ${error.message}`);
  }
}

function toCollected(
  { reports, runs, tests }: Reading,
  exit: Failure | undefined,
  { plan, owns }: CollectContext<CustomPlan>,
): Collected {
  if (runs.length === 0 && tests.every(({ status }) => status === 'skipped')) {
    throw new CheckFailure(
      'no-evidence',
      `Nothing was checked: ${plan.reportPath} holds no SARIF run, and no JUnit test that ran. Check what the tool is told to look at.`,
    );
  }
  const findings = runs.flatMap((run) => run.findings);
  // Linters and test runners exit non-zero to say that they found something.
  const isExplained = findings.length > 0 || tests.some(({ status }) => status === 'failed');
  const unfinished = runs.find(({ isComplete }) => !isComplete);
  const tools = listSome(unique(runs.map(({ tool }) => tool)));

  return {
    reports,
    ...(tests.length > 0 && { tests }),
    ...(runs.length > 0 && { findings: findings.filter(({ file }) => !file || owns(file)) }),
    summary: `Read ${plural(reports.length, 'report')}${tools && ` from ${tools}`}.`,
    warnings: unique(runs.flatMap(({ tool, errors }) => errors.map((error) => `${tool}: ${error}`))),
    failure: unfinished
      ? {
          status: 'error',
          mode: 'internal-error',
          message: `${unfinished.tool} did not finish its analysis. ${unfinished.errors[0] ?? 'Its output may say why.'}`,
        }
      : isExplained
        ? undefined
        : exit,
  };
}
