import { join } from 'node:path';
import { createValueMasker } from '@codedecay/core';
import * as pipeline from '@codedecay/pipeline';
import { codeBlock, escapeMarkdown, renderDoctor, renderRedteam } from '@codedecay/report';
import * as runners from '@codedecay/runners';
import { createTwoFilesPatch } from 'diff';
import { stringify } from 'yaml';
import { log, print, type PrintOptions } from './output';

export async function init(
  flags: PrintOptions & pipeline.InitOptions & { dryRun?: boolean },
): Promise<number> {
  const { changes, notes, installs, root } = runners.init(flags.cwd, flags);
  const output = (text: string) => void process.stderr.write(text);
  if (!flags.dryRun) await runners.runInstallers({ folder: pipeline.openFolder(root), output }, installs);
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
        : '## CodeDecay is set up';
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
    () =>
      `${[title, ...blocks, ...installed, ...notes.map(escapeMarkdown), 'Check a change with `codedecay execute --base main`.'].join('\n\n')}\n`,
    flags,
  );
  return 0;
}

export function doctor(flags: PrintOptions & { writeConfigPreview?: boolean }): number {
  print(pipeline.doctor(flags), renderDoctor, flags);
  if (flags.writeConfigPreview) log(`Wrote ${pipeline.PREVIEW_FILE}. Your own config is unchanged.`);
  return 0;
}

export function redteam(flags: PrintOptions): number {
  print(pipeline.redteam(openWithWarnings(flags.cwd)), renderRedteam, flags);
  return 0;
}

export function config(flags: PrintOptions): number {
  const workspace = openWithWarnings(flags.cwd);
  const checks = pipeline
    .planChecks(workspace)
    .map(
      ({ project, kind, root, command, timeoutMs, dependsOn, inputs, outputs, env, cache, thresholds }) => ({
        project,
        kind,
        cwd: root,
        command,
        timeoutMs,
        dependsOn,
        inputs,
        outputs,
        env,
        cache,
        ...thresholds,
      }),
    );
  const resolved = {
    tool: 'CodeDecay',
    sourcePath: workspace.file && join(workspace.root, workspace.file),
    config: workspace.config,
    checks,
  };
  const result = JSON.parse(
    JSON.stringify(resolved, (_, value) => (typeof value === 'string' ? createValueMasker()(value) : value)),
  );
  const source = workspace.file
    ? `From ${escapeMarkdown(workspace.file)}.`
    : 'There is no config file, so these are the defaults.';
  print(
    result,
    () =>
      `## CodeDecay config\n\n${source}\n\n${codeBlock(stringify({ ...result.config, checks: result.checks }).trimEnd(), 'yaml')}\n`,
    flags,
  );
  return 0;
}

function openWithWarnings(cwd: string): pipeline.Workspace {
  const workspace = runners.workspaceFromFiles(cwd);
  for (const { file, line, message } of workspace.warnings) log(`${file}:${line}: ${message}`);
  return workspace;
}
