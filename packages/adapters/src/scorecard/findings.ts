import { unique, type Severity, type ToolFinding } from '@codedecay/core';
import type { ScorecardCheck } from '../formats/scorecard';

/** The report has no severities. These follow the risk that Scorecard documents for each check. */
const HIGH_RISK = [
  'Binary-Artifacts',
  'Branch-Protection',
  'Code-Review',
  'Dangerous-Workflow',
  'Dependency-Update-Tool',
  'Maintained',
  'Signed-Releases',
  'Token-Permissions',
  'Vulnerabilities',
  'Webhooks',
];
const CRITICAL_RISK = 'Dangerous-Workflow';
const LOW_RISK = ['CI-Tests', 'CII-Best-Practices', 'Contributors', 'License'];
const FULL_SCORE = 10;
/** Scorecard puts these on line 1, which the change that causes them need not touch. */
const ABOUT_THE_WHOLE_FILE = /^(binary detected|no \w+ permission defined)/;

/** One finding for each warning on a file, and one for whatever else lowers the check's score. */
export function findingsOf({ name, score, reason, url, warnings }: ScorecardCheck): ToolFinding[] {
  const severity = score === FULL_SCORE ? 'info' : riskOf(name);
  const metadata = { check: name, score, documentation: url };
  const located = warnings
    .filter(({ file }) => file)
    .map(({ text, file, line, endLine, remedy }): ToolFinding => {
      const lines = ABOUT_THE_WHOLE_FILE.test(text) ? {} : { line, endLine };
      return { rule: name, severity, message: text, file, ...lines, detail: remedy, metadata };
    });

  const others = unique(warnings.filter(({ file }) => !file).map(({ text }) => text));
  if (score === undefined || score === FULL_SCORE || (located.length > 0 && others.length === 0))
    return located;
  const general: ToolFinding = {
    rule: name,
    // It counts in every change, so at high severity it would fail those that have nothing to do with it.
    severity: severity === 'high' && name !== CRITICAL_RISK ? 'medium' : severity,
    message: `${name} scores ${score} of ${FULL_SCORE}: ${reason}.`,
    detail: others.join('\n') || undefined,
    metadata,
  };
  return [...located, general];
}

function riskOf(check: string): Severity {
  return HIGH_RISK.includes(check) ? 'high' : LOW_RISK.includes(check) ? 'low' : 'medium';
}
