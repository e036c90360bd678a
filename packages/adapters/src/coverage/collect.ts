import { CheckFailure, COMMANDS_OFF, listSome, languageOf, unique } from '@codedecay/core';
import { readCoverageReports, type CoverageReading } from '@codedecay/suites';
import type { CollectContext, Collected, FoundReport } from '../adapter';
import { collectFromReports } from '../reports';
import { fromSuites } from './from-suites';
import type { CoveragePlan, ReportsPlan } from './plan';

export function collectCoverage(context: CollectContext<CoveragePlan>): Promise<Collected> {
  return context.plan.mode === 'reports' ? fromReports(context, context.plan) : fromSuites(context);
}

function fromReports(context: CollectContext<CoveragePlan>, plan: ReportsPlan): Promise<Collected> {
  const { command, patterns, areGuessed } = plan;
  return collectFromReports(context, { command, patterns, optional: areGuessed }, async (found, failure) => {
    const reading = await readWithCredit(found, context);
    if (Object.keys(reading.coverage.files).length === 0) throw noData(reading, plan);
    return { ...reading, failure };
  });
}

async function readWithCredit(
  found: FoundReport[],
  context: CollectContext<CoveragePlan>,
): Promise<CoverageReading> {
  const keeps = (file: string) => context.owns(file) || context.credits(file);
  const reading = await readCoverageReports(found, { ...context, owns: keeps });
  const measured = Object.entries(reading.coverage.files);
  const own = measured.filter(([file]) => context.owns(file));
  const credited = measured.filter(([file]) => !context.owns(file));
  const coverage = {
    ...reading.coverage,
    files: Object.fromEntries(own),
    languages: unique(own.flatMap(([file]) => languageOf(file) ?? [])),
    ...(credited.length > 0 && { credited: Object.fromEntries(credited) }),
  };
  return { ...reading, coverage };
}

function noData({ reports }: CoverageReading, plan: ReportsPlan): CheckFailure {
  const { allowCommands } = plan;
  if (plan.command || !plan.areGuessed || (plan.fromTarget && allowCommands)) {
    const names = listSome(reports.map(({ path }) => path ?? 'a report'));
    return new CheckFailure(
      'no-evidence',
      names
        ? `There is no data on this project's files in ${names}. Check that the tests ran.`
        : noReport(plan),
    );
  }
  return allowCommands
    ? new CheckFailure(
        'missing-config',
        'No suite was found, and no report to read. Set targets, or command and reportPaths.',
        'skipped',
      )
    : new CheckFailure('command-denied', `${COMMANDS_OFF} No coverage report was there to read.`, 'skipped');
}

function noReport({ fromTarget, lacksOutputs, patterns }: ReportsPlan): string {
  const places = listSome(patterns, 4);
  if (lacksOutputs)
    return `The target "${fromTarget}" left no coverage report in ${places}. It is cached, so it must list its coverage folder in "outputs": a cache hit brings back nothing else. It must also write a "json" or "lcov" report.`;
  return fromTarget
    ? `The target "${fromTarget}" left no coverage report in ${places}. Turn coverage on in that target with a "json" or "lcov" reporter, or remove fromTarget so that CodeDecay runs the tests.`
    : `The command wrote no coverage report in ${places}. Set reportPaths to the report that it writes.`;
}
