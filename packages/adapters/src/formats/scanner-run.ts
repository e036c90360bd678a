import { join } from 'node:path';
import { CheckFailure, isOnPath, type CommandResult, type Failure, type ReportFile } from '@codedecay/core';
import { exitFailure, type CollectContext, type Collected, type CommandOptions } from '../adapter';
import { headOf, readReport } from './report-file';

/** A command that prints one JSON report, or writes it to `reportPath`. */
export interface ScannerPlan {
  command: string;
  /** The command is the user's, so nothing is known of its flags. */
  isOwn: boolean;
  reportPath?: string;
}

interface Scanner<Report> extends Pick<CommandOptions, 'cwd' | 'env'> {
  program: string;
  /** The command that installs it. */
  install: string;
  read(path: string): Report;
  /** The tool's own account of why it left no report. */
  explain?(run: CommandResult): string | undefined;
}

export interface Scan<Report> {
  report: Report;
  run: CommandResult;
  reports: ReportFile[];
}

/** The user's command with its report, or else the default one, which prints its report. */
export function planScanner(
  { command, reportPath }: { command?: string; reportPath?: string },
  defaultCommand: string,
): ScannerPlan {
  return command ? { command, isOwn: true, reportPath } : { command: defaultCommand, isOwn: false };
}

/** Runs a scanner and reads the report of this very run, before any of it is cut or masked. */
export async function runScanner<Report>(
  context: CollectContext<ScannerPlan>,
  scanner: Scanner<Report>,
): Promise<Scan<Report>> {
  const { reportPath } = context.plan;
  const stdoutFile = join(context.scratch, 'standard-output');
  let started: Promise<CommandResult> | undefined;
  const runOnce = () => (started ??= start(context, scanner, stdoutFile));

  const files = await context.findReports(reportPath ? [reportPath] : [], {
    writtenBy: runOnce,
    optional: true,
  });
  const run = await runOnce();
  const [file, ...others] = files;
  if (others.length > 0) {
    throw new CheckFailure('internal-error', `reportPath ${reportPath} leads to several files. Name one.`);
  }
  if (!file && !headOf(stdoutFile).trimStart().startsWith('{')) {
    const mode = run.exitCode === 0 ? 'no-evidence' : 'nonzero-exit';
    throw new CheckFailure(mode, scanner.explain?.(run) ?? noReport(context.plan, run));
  }
  const report = await readReport(file?.absolutePath ?? stdoutFile, scanner.read);
  return { report, run, reports: [{ kind: scanner.program, path: file?.path }] };
}

/** Scanners exit with 1 for findings. Any other code, or 1 with none, means that the scan broke. */
export function unexplainedExit(run: CommandResult, findingCount: number): Failure | undefined {
  return run.exitCode === 1 && findingCount > 0 ? undefined : exitFailure(run, 'error');
}

/** Puts a sentence before the check's summary, however the check ends. */
export async function withNotice(notice: string, collect: () => Promise<Collected>): Promise<Collected> {
  try {
    const collected = await collect();
    return { ...collected, summary: [notice, collected.summary].filter(Boolean).join(' ') };
  } catch (error) {
    if (!(error instanceof CheckFailure)) throw error;
    return { summary: notice, failure: { status: error.status, mode: error.mode, message: error.message } };
  }
}

async function start(
  context: CollectContext<ScannerPlan>,
  { program, install, cwd, env }: Scanner<unknown>,
  stdoutFile: string,
): Promise<CommandResult> {
  const { command } = context.plan;
  try {
    return await context.run(command, { cwd, env, stdoutFile });
  } catch (error) {
    const isMissing = error instanceof CheckFailure && error.mode === 'missing-tool';
    if (!isMissing || !command.startsWith(`${program} `) || isOnPath(program)) throw error;
    throw new CheckFailure('missing-tool', `${program} is not installed. Run: ${install}`);
  }
}

function noReport({ isOwn, reportPath }: ScannerPlan, { exitCode }: CommandResult): string {
  const lacking = reportPath
    ? `wrote no report at ${reportPath}; one left from an earlier run does not count`
    : 'printed no JSON report';
  if (exitCode !== 0)
    return `The command exited with code ${exitCode} and ${lacking}. Its output may say why.`;
  const remedy = isOwn
    ? 'Make it print JSON, or set reportPath to the file that it writes'
    : 'Check its args';
  return `The command ${lacking}. ${remedy}.`;
}
