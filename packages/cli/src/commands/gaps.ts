import { isFailure, listSome, plural } from '@codedecay/core';
import * as pipeline from '@codedecay/pipeline';
import {
  escapeMarkdown,
  gapsOf,
  inlineCode,
  placeOf,
  proseMarkdown,
  wantsColor,
  withProgress,
} from '@codedecay/report';
import * as runners from '@codedecay/runners';
import { interruptible, log, print, type PrintOptions } from './output';
import { baseOf } from './run';

export function accept(flags: PrintOptions & pipeline.AcceptOptions, [gap = '']: string[]): number {
  const toText = (accepted: ReturnType<typeof pipeline.accept>) =>
    `Accepted ${inlineCode(placeOf(accepted) || accepted.project)}: ${proseMarkdown(accepted.faults?.join(' ') ?? accepted.message)}\n\nCommit ${pipeline.ACCEPTED_FILE}, and run the checks again.\n`;
  print(pipeline.accept(gap, flags), toText, flags);
  return 0;
}

export async function recheck(
  flags: PrintOptions & { from?: string },
  [gap, ...testFiles]: string[],
): Promise<number> {
  const gaps = await interruptible((signal) => pipeline.recheckGaps(gap, { ...flags, testFiles, signal }));
  const closed = gaps.every((one) => one.closed);
  const lines = gaps.length > 0 ? gaps.flatMap(pipeline.describeRecheck) : ['The latest report has no gap.'];
  print(
    gap && gaps.length === 1 ? gaps[0] : { closed, gaps },
    () => `${lines.map(proseMarkdown).join('\n\n')}\n`,
    flags,
  );
  return closed ? 0 : 1;
}

export async function addTests(flags: PrintOptions & { base?: string; rounds: number }): Promise<number> {
  const { cwd, rounds } = flags;
  const { report, ...result } = await interruptible((signal) => {
    const options = { cwd, base: baseOf(flags), signal, withoutAgent: true };
    const check = async () =>
      (await withProgress(process.stderr, (progress) => runners.execute(options, progress))).report;
    return pipeline.addTests({ cwd, rounds, check, log, signal, program: process.argv.slice(0, 2) });
  });
  const open = gapsOf(report).map(({ id, failing, file, line, message }) => ({
    id,
    failing,
    file,
    line,
    message,
  }));
  print({ status: report.summary.status, ...result, open }, () => describeAdded(result), flags);
  const { config } = pipeline.openWorkspace(pipeline.findWorkspaceRoot(cwd), []);
  process.stderr.write(pipeline.closingText(report, config.report, wantsColor(process.stderr)));
  return isFailure(report.summary.status) ? 1 : 0;
}

function describeAdded({
  rounds,
  kept,
  refused,
  notes,
  caveat,
}: Omit<pipeline.AddedTests, 'report'>): string {
  const keptItems = kept.map(({ file, tests, gap, place, message }) => {
    const names = listSome(
      tests.map((test) => `"${test}"`),
      10,
    );
    return `- ${inlineCode(file)}: ${escapeMarkdown(names || 'its tests')} closed the gap ${inlineCode(gap)} at ${inlineCode(place)}. It said: ${proseMarkdown(message)}`;
  });
  const refusedItems = refused.map(
    ({ file, reason, round, savedAs }) =>
      `- ${inlineCode(file)}, in round ${round}: ${proseMarkdown(reason)}${savedAs ? ` It is saved as ${inlineCode(savedAs)}.` : ''}`,
  );
  const blocks = [
    rounds === 0
      ? '## The agent was not asked'
      : `## ${plural(kept.length, 'gap')} closed in ${plural(rounds, 'round')}`,
    ...(kept.length > 0 ? ['### Kept', keptItems.join('\n'), caveat] : []),
    ...(refused.length > 0 ? ['### Refused', refusedItems.join('\n')] : []),
    ...(rounds === 0 && notes.length === 0
      ? ['There is no gap that a new test would close.']
      : notes.map(escapeMarkdown)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
