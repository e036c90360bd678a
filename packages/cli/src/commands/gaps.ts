import { isFailure, listSome, plural } from '@codedecay/core';
import * as pipeline from '@codedecay/pipeline';
import {
  createProgress,
  escapeMarkdown,
  gapsOf,
  inlineCode,
  placeOf,
  proseMarkdown,
  wantsColor,
} from '@codedecay/report';
import * as runners from '@codedecay/runners';
import { interruptible, log, print, type PrintOptions } from './output';
import { baseOf } from './run';

export function accept(flags: PrintOptions & pipeline.AcceptOptions, [gap = '']: string[]): number {
  const toText = (accepted: ReturnType<typeof pipeline.accept>) =>
    `Accepted ${inlineCode(placeOf(accepted) || accepted.project)}: ${proseMarkdown(accepted.message)}\n\nCommit ${pipeline.ACCEPTED_FILE}, and run the checks again.\n`;
  print(pipeline.accept(gap, flags), toText, flags);
  return 0;
}

export async function recheck(
  flags: PrintOptions & { from?: string },
  [gap = '', ...testFiles]: string[],
): Promise<number> {
  const result = await interruptible((signal) => pipeline.recheckGap(gap, { ...flags, testFiles, signal }));
  print(result, () => `${pipeline.describeRecheck(result).map(proseMarkdown).join('\n\n')}\n`, flags);
  return result.closed ? 0 : 1;
}

export async function addTests(flags: PrintOptions & { base?: string; rounds: number }): Promise<number> {
  const { cwd, rounds } = flags;
  const observer = { ...createProgress(log), output: (text: string) => void process.stderr.write(text) };
  const { report, ...result } = await interruptible((signal) => {
    const check = async () =>
      (await runners.execute({ cwd, base: baseOf(flags), signal, withoutAgent: true }, observer)).report;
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
