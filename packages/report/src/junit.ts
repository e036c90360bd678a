import { groupBy, isFailure, sum, type Finding, type Report } from '@codedecay/core';
import { checkRows, describe, placeOf, visible, type CheckRow } from './wording';

interface Case {
  project: string;
  outcome?: 'failure' | 'skipped';
  attributes: Record<string, string | number | undefined>;
  message?: string;
  text?: string;
}

/** One suite per project. A failing finding is a failed case; a check with none is a case of its own. */
export function renderJunit(report: Report): string {
  const rows = checkRows(report).filter(({ status }) => !isFailure(status));
  const cases = [...report.findings.map(findingCase), ...rows.map(checkCase)];
  const suites = [...groupBy(cases, ({ project }) => project)].map(([name, own]) =>
    [`  <testsuite${attributes({ name, ...totals(own) })}>`, ...own.map(caseXml), '  </testsuite>'].join(
      '\n',
    ),
  );
  const root = attributes({ name: 'CodeDecay', ...totals(cases), time: report.summary.durationMs / 1000 });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${root}>`,
    ...suites,
    '</testsuites>',
    '',
  ].join('\n');
}

function findingCase(finding: Finding): Case {
  const { project, check, rule, file, line, failing, message, fingerprint } = finding;
  // Readers merge cases of the same name.
  const name = `${failing ? '' : 'warning: '}${[rule, placeOf(finding)].filter(Boolean).join(' at ')} (${fingerprint.slice(0, 8)})`;
  return {
    project,
    outcome: failing ? 'failure' : undefined,
    attributes: { classname: `${project}.${check}`, name, file, line },
    message,
    text: describe(finding),
  };
}

function checkCase({ project, check, name, status, summary, durationMs }: CheckRow): Case {
  const outcome = status === 'skipped' ? 'skipped' : undefined;
  return {
    project,
    outcome,
    attributes: { classname: `${project}.${check}`, name, time: durationMs / 1000 },
    message: summary,
    text: summary,
  };
}

function caseXml({ attributes: own, outcome, message, text = '' }: Case): string {
  const [tag, more] = outcome ? [outcome, attributes({ message })] : ['system-out', ''];
  return `    <testcase${attributes(own)}><${tag}${more}>${escapeXml(text)}</${tag}></testcase>`;
}

function totals(cases: Case[]) {
  const count = (wanted: Case['outcome']) => sum(cases, ({ outcome }) => Number(outcome === wanted));
  return { tests: cases.length, failures: count('failure'), errors: 0, skipped: count('skipped') };
}

function attributes(values: Case['attributes']): string {
  return Object.entries(values)
    .map(([name, value]) =>
      value === undefined ? '' : ` ${name}="${escapeXml(String(value)).replaceAll('\n', '&#10;')}"`,
    )
    .join('');
}

function escapeXml(text: string): string {
  return visible(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
