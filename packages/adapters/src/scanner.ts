import { join } from 'node:path';
import { checkError, CheckFailure, failOnSeverity, isOnPath, text } from '@codedecay/core';
import type { CommandResult, Failure, Folder, PathResolver, ToolFinding } from '@codedecay/core';
import { headOf, readReport } from '@codedecay/suites';
import type * as z from 'zod';
import {
  exitFailure,
  type Adapter,
  type CollectContext,
  type Collected,
  type CommandOptions,
  type Detection,
  type PlanContext,
  type ToolInfo,
  type ToolPlan,
} from './adapter';
import { installAdvice, withoutProgram, type Installers } from './install';
import { runForReports } from './reports';

/** A program that reads files and prints one JSON report of findings, such as SARIF. */
export interface Scanner<Shape extends z.ZodRawShape, Report, Details> extends Pick<
  Adapter<Shape>,
  'kind' | 'name' | 'pathSettings' | 'workspaceOnly' | 'fits'
> {
  program: string;
  tool: ToolInfo & { install: Installers };
  /** Its keys besides `reportPath` and `failOnSeverity`, which every scanner has. */
  settings: Shape;
  /** What the files say. Where the program is missing, `ready` becomes `needs-setup`, with a hint. */
  detect(folder: Folder): Detection | undefined;
  /** The user's own `command` replaces the one given here. `versionCommand` is `--version` by default. */
  plan(
    context: PlanContext<Shape>,
  ): Pick<ToolPlan<unknown>, 'command' | 'cache' | 'inputs' | 'versionCommand'> & { details?: Details };
  /** The sentence that says whether the command uses the network. It opens the check's summary. */
  networkUse?(plan: ScannerPlan): string;
  /** Makes ready for the run, or throws a `CheckFailure`. */
  prepare?(context: ScannerContext<Details>): Pick<CommandOptions, 'cwd' | 'env'>;
  /** The tool's own account of why it left no report. */
  explain?(run: CommandResult): string | undefined;
  read(path: string, resolve: PathResolver): Report;
  interpret(report: Report, run: CommandResult, context: ScannerContext<Details>): Scan;
}

export interface ScannerPlan<Details = unknown> {
  command: string;
  /** The command is the user's, so nothing is known of its flags. */
  isOwn: boolean;
  /** Where the user's command writes its report, if it does not print it. */
  reportPath?: string;
  details?: Details;
}

export type ScannerContext<Details = unknown> = CollectContext<ScannerPlan<Details>>;

/** What a report says. `failure` is the tool's own word that it did not finish. */
export interface Scan extends Pick<Collected, 'failure' | 'skipped' | 'summary' | 'warnings'> {
  /** Those in other projects' files too, since they explain the exit code. */
  findings: ToolFinding[];
  /** Why the scan proves nothing, although the tool finished. */
  nothingChecked?: string;
}

export function defineScanner<Shape extends z.ZodRawShape, Report, Details>(
  scanner: Scanner<Shape, Report, Details>,
): Adapter<Shape, ScannerPlan<Details>> {
  const { kind, name, program, tool, settings, pathSettings = [], workspaceOnly, fits } = scanner;
  return {
    kind,
    name,
    tool,
    workspaceOnly,
    fits,
    evidenceKind: 'static-analysis',
    capabilities: ['static-analysis'],
    timeoutMs: 180_000,
    settings: {
      ...settings,
      reportPath: text.describe('The JSON report that your command writes. Without it, its output is read.'),
      failOnSeverity,
    },
    pathSettings: [...pathSettings, 'reportPath'],
    detect(folder) {
      const found = scanner.detect(folder);
      return !found || isOnPath(program)
        ? found
        : withoutProgram(found, `${program} is not on the PATH.`, tool.install);
    },
    plan(context) {
      const { command, reportPath }: { command?: string; reportPath?: string } = context.settings;
      const { details, ...planned } = scanner.plan(context);
      const plan = command
        ? { command, isOwn: true, reportPath, details }
        : { command: planned.command, isOwn: false, details };
      return { versionCommand: `${program} --version`, ...planned, command: plan.command, plan };
    },
    collect(context) {
      const collected = collect(scanner, context);
      return scanner.networkUse ? withNotice(scanner.networkUse(context.plan), collected) : collected;
    },
  };
}

/** A finding that names no file counts for every check that sees it. */
export function ownFindings(findings: ToolFinding[], owns: (file: string) => boolean): ToolFinding[] {
  return findings.filter(({ file }) => !file || owns(file));
}

async function collect<Shape extends z.ZodRawShape, Report, Details>(
  scanner: Scanner<Shape, Report, Details>,
  context: ScannerContext<Details>,
): Promise<Collected> {
  const { command, reportPath } = context.plan;
  const { program, tool } = scanner;
  // The report is read from this copy, before any of the output is cut or masked.
  const stdoutFile = join(context.scratch, 'standard-output');
  const options = { ...scanner.prepare?.(context), stdoutFile };
  const start = () =>
    context.run(command, options).catch((error: unknown) => {
      const isMissing = error instanceof CheckFailure && error.mode === 'missing-tool';
      if (!isMissing || !command.startsWith(`${program} `) || isOnPath(program)) throw error;
      throw new CheckFailure('missing-tool', `${program} is not installed. ${installAdvice(tool.install)}`);
    });

  const { result, found } = await runForReports(context, reportPath ? [reportPath] : [], start);
  const [file, ...others] = found;
  if (others.length > 0) {
    throw new CheckFailure('internal-error', `reportPath ${reportPath} leads to several files. Name one.`);
  }
  if (!file && !headOf(stdoutFile).trimStart().startsWith('{')) {
    const mode = result.exitCode === 0 ? 'no-evidence' : 'nonzero-exit';
    throw new CheckFailure(mode, scanner.explain?.(result) ?? noReport(context.plan, result));
  }
  const report = await readReport(file?.absolutePath ?? stdoutFile, (path) =>
    scanner.read(path, context.resolve),
  );
  const scan = scanner.interpret(report, result, context);
  return { ...outcomeOf(scan, result, context), reports: [{ kind: program, path: file?.path }] };
}

function outcomeOf(scan: Scan, run: CommandResult, { owns }: ScannerContext): Collected {
  const { warnings, summary, skipped, nothingChecked: message } = scan;
  const findings = ownFindings(scan.findings, owns);
  // Scanners exit with 1 for findings. Any other code, or 1 with none, means that the scan broke.
  const isExplained = run.exitCode === 1 && scan.findings.length > 0;
  const failure: Failure | undefined =
    scan.failure ??
    (isExplained ? undefined : exitFailure(run, 'error')) ??
    (message ? checkError('no-evidence', message) : undefined);
  if (failure) return { failure, warnings, findings: findings.length > 0 ? findings : undefined };
  return skipped ? { skipped, warnings } : { findings, warnings, summary };
}

/** Puts a sentence before the check's summary, however the check ends. */
async function withNotice(notice: string, collecting: Promise<Collected>): Promise<Collected> {
  try {
    const collected = await collecting;
    return { ...collected, summary: [notice, collected.summary].filter(Boolean).join(' ') };
  } catch (error) {
    if (!(error instanceof CheckFailure)) throw error;
    return { summary: notice, failure: error.failure };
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
