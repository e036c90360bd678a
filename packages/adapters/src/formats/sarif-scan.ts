import { checkError, unique } from '@codedecay/core';
import type { Scan } from '../scanner';
import type { SarifRun } from './sarif';

/** What SARIF runs come to, whichever tool wrote them. */
export function interpretSarif(runs: SarifRun[]): Scan {
  const unfinished = runs.find(({ isComplete }) => !isComplete);
  return {
    findings: runs.flatMap(({ findings }) => findings),
    warnings: unique(runs.flatMap(({ tool, errors }) => errors.map((error) => `${tool}: ${error}`))),
    failure:
      unfinished &&
      checkError(
        'internal-error',
        `${unfinished.tool} did not finish its analysis. ${unfinished.errors[0] ?? 'Its output may say why.'}`,
      ),
    nothingChecked:
      runs.length === 0
        ? 'The report holds no SARIF run. Check what the tool is told to look at.'
        : undefined,
  };
}
