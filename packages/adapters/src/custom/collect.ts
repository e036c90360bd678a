import { CheckFailure, listSome, plural, unique, type Failure } from '@codedecay/core';
import type { CollectContext, Collected } from '../adapter';
import { interpretSarif } from '../formats/sarif-scan';
import { collectFromReports } from '../reports';
import { ownFindings } from '../scanner';
import { readReports, type Reading } from './reports';

export interface CustomPlan {
  command?: string;
  reportPath: string;
}

export function collectCustom(context: CollectContext<CustomPlan>): Promise<Collected> {
  const { command, reportPath } = context.plan;
  return collectFromReports(
    context,
    { command, patterns: [reportPath] },
    async (found, exit) => toCollected(await readReports(found, context.resolve), exit, context),
    // These tools exit non-zero for findings too, so with no report it is an error and not a failure.
    (exit, { mode, message }) => {
      throw new CheckFailure(mode, `${exit.message} ${message}`);
    },
  );
}

function toCollected(
  { reports, runs, tests }: Reading,
  exit: Failure | undefined,
  { plan, owns }: CollectContext<CustomPlan>,
): Collected {
  const { findings, warnings, failure, nothingChecked } = interpretSarif(runs);
  if (nothingChecked && tests.every(({ status }) => status === 'skipped')) {
    throw new CheckFailure(
      'no-evidence',
      `Nothing was checked: ${plan.reportPath} holds no SARIF run, and no JUnit test that ran. Check what the tool is told to look at.`,
    );
  }
  // Linters and test runners exit non-zero to say that they found something.
  const isExplained = findings.length > 0 || tests.some(({ status }) => status === 'failed');
  const tools = listSome(unique(runs.map(({ tool }) => tool)));
  return {
    reports,
    ...(tests.length > 0 && { tests }),
    ...(runs.length > 0 && { findings: ownFindings(findings, owns) }),
    summary: `Read ${plural(reports.length, 'report')}${tools && ` from ${tools}`}.`,
    warnings,
    failure: failure ?? (isExplained ? undefined : exit),
  };
}
