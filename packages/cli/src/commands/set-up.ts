import * as pipeline from '@codedecay/pipeline';
import { codeBlock, escapeMarkdown, proseMarkdown } from '@codedecay/report';
import * as runners from '@codedecay/runners';
import { createTwoFilesPatch } from 'diff';
import { print, type PrintOptions } from './output';

type Flags = PrintOptions & { dryRun?: boolean };

export async function init(flags: Flags & pipeline.InitOptions): Promise<number> {
  const { changes, notes, installs, missing, root } = runners.init(flags.cwd, flags);
  const output = (text: string) => void process.stderr.write(text);
  if (!flags.dryRun) await runners.runInstallers({ folder: pipeline.openFolder(root), output }, missing);
  const words = {
    title: 'CodeDecay is set up',
    next: 'Check a change with `codedecay execute --base main`. `codedecay rehearse` shows what the gate would have said of your last commits.',
  };
  return printChanges({ changes, notes, installs }, words, flags);
}

export function ciWorkflow(flags: Flags & pipeline.WorkflowOptions): number {
  const folder = pipeline.openFolder(pipeline.findWorkspaceRoot(flags.cwd));
  const editor = pipeline.stagingEditor(folder);
  const notes = pipeline.writeWorkflow(folder, editor, flags);
  const words = {
    title: 'The workflow is written',
    next: flags.audit ? 'Commit it.' : 'Commit it, and make its `codedecay` job a required check.',
  };
  return printChanges({ changes: editor.apply(flags.dryRun), notes, installs: [] }, words, flags);
}

function printChanges(
  { changes, notes, installs }: Omit<runners.InitResult, 'root' | 'missing'>,
  words: { title: string; next: string },
  flags: Flags,
): number {
  const result = {
    changes: changes.map(({ file, before, after }) => ({
      file,
      status: before === undefined ? 'created' : 'updated',
      diff: createTwoFilesPatch(file, file, before ?? '', after, '', '', { context: 1 })
        .replace(/^[^]*?(?=^@@)/m, '')
        .trimEnd(),
    })),
    notes,
    installs,
  };
  const title =
    changes.length + installs.length === 0
      ? 'Everything is set up already; nothing changed.'
      : flags.dryRun
        ? 'Nothing was written. These would be the changes:'
        : `## ${words.title}`;
  const blocks = result.changes.flatMap(({ file, status, diff }) => [
    `${escapeMarkdown(file)} (${status})`,
    codeBlock(diff, 'diff'),
  ]);
  const installed =
    installs.length > 0
      ? [flags.dryRun ? 'It would run:' : 'It ran:', codeBlock(installs.join('\n'), 'sh')]
      : [];
  print(
    result,
    () => `${[title, ...blocks, ...installed, ...notes.map(proseMarkdown), words.next].join('\n\n')}\n`,
    flags,
  );
  return 0;
}
