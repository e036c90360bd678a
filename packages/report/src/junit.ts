import { groupBy, isFailure, sum, type Gap, type Report } from '@codedecay/core';
import { describe, gapsOf } from './gaps';
import { checkRows, placeOf, type CheckRow } from './wording';
import { attributes, escapeXml } from './xml';

interface Case {
  project: string;
  outcome?: 'failure' | 'skipped';
  attributes: Record<string, string | number | undefined>;
  message?: string;
  text?: string;
}

/** One suite per project. A failing gap is a failed case; a check with none is a case of its own. */
export function renderJunit(report: Report): string {
  const rows = checkRows(report).filter(({ status }) => !isFailure(status));
  const cases = [...gapsOf(report).map(gapCase), ...rows.map(checkCase)];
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

function gapCase(gap: Gap): Case {
  const { project, check, rule, file, line, failing, message, id } = gap;
  // Readers merge cases of the same name.
  const name = `${failing ? '' : 'warning: '}${[rule, placeOf(gap)].filter(Boolean).join(' at ')} (${id.slice(0, 12)})`;
  return {
    project,
    outcome: failing ? 'failure' : undefined,
    attributes: { classname: `${project}.${check}`, name, file, line },
    message,
    text: describe(gap),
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
