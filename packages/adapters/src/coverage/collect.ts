import { CheckFailure, COMMANDS_OFF, listSome, type Failure } from '@codedecay/core';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import { readCoverageReports } from '../formats/coverage-reports';
import { fromSuites } from './from-suites';
import type { CoveragePlan, ReportsPlan } from './plan';

export function collectCoverage(context: CollectContext<CoveragePlan>): Promise<Collected> {
  return context.plan.mode === 'reports' ? fromReports(context, context.plan) : fromSuites(context);
}

async function fromReports(context: CollectContext<CoveragePlan>, plan: ReportsPlan): Promise<Collected> {
  const { command, fromTarget, patterns, areGuessed } = plan;
  let failure: Failure | undefined;
  const writtenBy = command ? async () => (failure = exitFailure(await context.run(command))) : undefined;

  try {
    const found = await context.findReports(patterns, { writtenBy, optional: areGuessed });
    const reading = await readCoverageReports(found, context);
    if (Object.keys(reading.coverage.files).length > 0) return { ...reading, failure };

    const names = listSome(reading.reports.map(({ path }) => path ?? 'a report'));
    const isAskedFor = command || !areGuessed || (fromTarget && context.allowCommands);
    if (names && isAskedFor)
      throw new CheckFailure(
        'no-evidence',
        `There is no data on this project's files in ${names}. Check that the tests ran.`,
      );
    if (isAskedFor) throw new CheckFailure('no-evidence', noReport(plan));
    if (!context.allowCommands)
      throw new CheckFailure(
        'command-denied',
        `${COMMANDS_OFF} No coverage report was there to read.`,
        'skipped',
      );
    throw new CheckFailure(
      'missing-config',
      'No suite was found, and no report to read. Set runners: all, or command and reportPaths.',
      'skipped',
    );
  } catch (error) {
    // A failed command explains its missing report, and is the thing to mend.
    if (failure && error instanceof CheckFailure) return { failure, warnings: [error.message] };
    throw error;
  }
}

function noReport({ fromTarget, lacksOutputs, patterns }: ReportsPlan): string {
  const places = listSome(patterns, 4);
  if (lacksOutputs)
    return `The target "${fromTarget}" left no coverage report in ${places}. It is cached, so it must list its coverage folder in "outputs": a cache hit brings back nothing else. It must also write a "json" or "lcov" report.`;
  return fromTarget
    ? `The target "${fromTarget}" left no coverage report in ${places}. Turn coverage on in that target with a "json" or "lcov" reporter, or remove fromTarget so that CodeDecay runs the tests.`
    : `The command wrote no coverage report in ${places}. Set reportPaths to the report that it writes.`;
}
