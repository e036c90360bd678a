import { resolve } from 'node:path';
import { isFailure, listSome, UsageError, type Config, type Report, type Shard } from '@codedecay/core';
import {
  closingText,
  findWorkspaceRoot,
  openWorkspace,
  rehearse as rehearseCommits,
  reportOnRuns,
} from '@codedecay/pipeline';
import {
  openRun,
  renderClosingLine,
  renderFindings,
  renderMarkdown,
  renderRehearsal,
  wantsColor,
  withProgress,
} from '@codedecay/report';
import * as runners from '@codedecay/runners';
import { interruptible, log, observed, print, type PrintOptions } from './output';

interface ExecuteFlags extends PrintOptions {
  base?: string;
  project?: string[];
  check?: string[];
  all?: boolean;
  shard?: Shard;
  runner?: runners.RunnerName;
}

export function baseOf({ base }: { base?: string }): string | undefined {
  return base ?? (process.env['TURBO_SCM_BASE'] || process.env['NX_BASE'] || undefined);
}

export async function execute(flags: ExecuteFlags): Promise<number> {
  const { cwd, project: projects, check: checks, all, shard, runner } = flags;
  const { report, settings } = await observed((signal, progress) =>
    runners.execute({ cwd, base: baseOf(flags), projects, checks, all, shard, runner, signal }, progress),
  );
  return conclude(report, settings, flags);
}

export async function audit(flags: ExecuteFlags & { against?: string }): Promise<number> {
  const { cwd, project: projects, shard, runner, against } = flags;
  const earlier = against === undefined ? undefined : openRun(resolve(cwd, against)).report;
  if (earlier && !earlier.audit)
    throw new UsageError(`${against} holds a run that was no audit. Name the folder of one.`);
  const history = earlier?.audit?.history ?? [];
  const { report, settings } = await observed((signal, progress) =>
    runners.execute({ cwd, projects, shard, runner, signal, audit: history }, progress),
  );
  return conclude(report, settings, flags);
}

export async function rehearse(flags: PrintOptions & { last: number; base?: string }): Promise<number> {
  // A daemon would outlive the copy.
  Object.assign(process.env, { NX_DAEMON: 'false', TURBO_DAEMON: 'false' });
  const rehearsal = await interruptible((signal) => {
    const gate = async (cwd: string, base: string) =>
      (await runners.execute({ cwd, base, signal, runner: 'none', withoutAgent: true })).report;
    return rehearseCommits({ ...flags, gate, log, signal });
  });
  print(rehearsal, renderRehearsal, flags);
  return 0;
}

export async function report(flags: PrintOptions, folders: string[]): Promise<number> {
  const workspace = openWorkspace(findWorkspaceRoot(flags.cwd), []);
  return conclude(
    await reportOnRuns(
      workspace,
      folders.map((folder) => resolve(flags.cwd, folder)),
      log,
    ),
    workspace.config.report,
    flags,
  );
}

function conclude(report: Report, settings: Config['report'], flags: PrintOptions): number {
  // A person at a terminal gets the findings once, not a second time as Markdown.
  if (flags.format ?? flags.output ?? !process.stdout.isTTY) print(report, renderMarkdown, flags);
  process.stderr.write(closingText(report, settings, wantsColor(process.stderr)));
  return isFailure(report.summary.status) ? 1 : 0;
}

export async function task({ cwd }: PrintOptions, [step, check = '']: string[]): Promise<number> {
  const steps: Record<string, () => Promise<runners.StepResult>> = {
    plan: () => runners.planStep(cwd, log),
    collect: () => withProgress(process.stderr, (progress) => runners.collectStep(cwd, check, progress)),
    gate: () => runners.gateStep(cwd),
  };
  const perform = steps[step ?? ''];
  if (!perform)
    throw new UsageError(`There is no step "${step}". Run "codedecay init" to update the scripts.`);
  const { success, reports = [] } = await perform();
  for (const report of reports.filter(({ summary, findings }) => summary.total + findings.length > 0)) {
    const color = wantsColor(process.stdout);
    const subject = listSome(report.projects.map(({ name }) => name));
    process.stdout.write(
      `${renderFindings(report, color)}${renderClosingLine(report, color, { subject })}\n`,
    );
  }
  return success ? 0 : 1;
}
