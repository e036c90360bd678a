import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  checkError,
  CheckFailure,
  listSome,
  plural,
  readText,
  unique,
  type CommandResult,
  type Failure,
} from '@codedecay/core';
import { readReport } from '@codedecay/suites';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import {
  printedWarnings,
  readSchemathesisJunit,
  readSchemathesisOutput,
  type SchemathesisRun,
} from '../formats/schemathesis-failures';
import { installAdvice } from '../install';
import { INSTALL, isInstalled } from './detect';
import { toFindings } from './findings';
import { commandOf, isUrl, type DefaultPlan, type OwnPlan, type SchemathesisPlan } from './plan';
import { waitForServer } from './wait';

type Context = CollectContext<SchemathesisPlan>;

const NOT_LOADED = /Schema Loading Error|Failed to load (specification|configuration)/;
const NOTHING_TESTED = /Empty test suite|No test cases were generated|No checks were performed/;

export async function collectSchemathesis(context: Context): Promise<Collected> {
  const { plan } = context;
  context.requireCommands();
  return 'command' in plan ? runOwnCommand(context, plan) : runDefault(context, plan);
}

async function runDefault(context: Context, plan: DefaultPlan): Promise<Collected> {
  const { folder, scratch } = context;
  if (!isInstalled(folder)) {
    throw new CheckFailure('missing-tool', `Schemathesis is not installed. ${installAdvice(INSTALL)}`);
  }
  if (!isUrl(plan.schema) && !existsSync(resolve(folder.workspaceRoot, plan.schema))) {
    throw new CheckFailure(
      'missing-config',
      `There is no schema at ${plan.schema}. Name it with the "schema" key.`,
    );
  }

  const report = join(scratch, 'junit.xml');
  const result = await runAgainstServer(context, commandOf(plan, folder, report));
  if (isNotLoaded(result)) return { failure: notLoaded() };
  const run = await readReport(report, readSchemathesisJunit);
  return collected(context, run, result, `${plural(run.tested, 'operation')} tested with seed ${plan.seed}.`);
}

async function runOwnCommand(context: Context, { command }: OwnPlan): Promise<Collected> {
  const output = join(context.scratch, 'output.txt');
  const result = await runAgainstServer(context, command, output);
  if (isNotLoaded(result)) return { failure: notLoaded() };
  const run = await readReport(output, readSchemathesisOutput);
  if (run) return collected(context, run, result, `${plural(run.tested, 'operation')} tested.`);

  if (NOTHING_TESTED.test(result.stdout + result.stderr)) return { failure: nothingTested() };
  return {
    failure: exitFailure(result),
    warnings: [
      'Only the exit code was seen: the command did not print the results of Schemathesis 4 or later.',
    ],
  };
}

async function runAgainstServer(
  context: Context,
  command: string,
  stdoutFile?: string,
): Promise<CommandResult> {
  const { plan, check, folder, scratch, signal } = context;
  context.requireCommands(command);
  if (plan.baseUrl) await waitForServer(plan.baseUrl, Math.min(plan.waitMs, check.timeoutMs), signal);

  // No flag or variable moves this folder, and relative paths in the user's settings need the project as cwd.
  const storage = folder.path('.schemathesis');
  const isTheUsers = existsSync(storage);
  const env = { HYPOTHESIS_STORAGE_DIRECTORY: join(scratch, 'hypothesis'), PYTHONDONTWRITEBYTECODE: '1' };
  try {
    return await context.run(command, { env, stdoutFile });
  } finally {
    if (!isTheUsers) rmSync(storage, { recursive: true, force: true });
  }
}

function collected(
  context: Context,
  run: SchemathesisRun,
  result: CommandResult,
  summary: string,
): Collected {
  const { plan, folder } = context;
  const file = plan.schema && !isUrl(plan.schema) ? context.resolve(plan.schema, ['.']) : undefined;
  const schema = file ? { file, text: readText(folder.workspace.path(file)) } : undefined;
  const failure = failureOf(run, result);
  if (failure && run.failures.length === 0) return { failure };
  return {
    findings: toFindings(run.failures, schema),
    failure,
    summary,
    warnings: printedWarnings(result.stdout),
  };
}

function failureOf(
  { tested, failures, errors }: SchemathesisRun,
  result: CommandResult,
): Failure | undefined {
  if (errors.length > 0) {
    return checkError('no-evidence', `It could not test ${listSome(unique(errors))}.`);
  }
  // Failed checks give exit code 1, and explain no other.
  if (failures.length > 0) return result.exitCode === 1 ? undefined : exitFailure(result, 'error');
  return tested === 0 ? nothingTested() : exitFailure(result);
}

function isNotLoaded({ stdout, stderr }: CommandResult): boolean {
  return NOT_LOADED.test(stdout + stderr) && !/^=+ SUMMARY =+$/m.test(stdout);
}

function notLoaded(): Failure {
  const message = 'It could not load the schema or its own config. Its output says why.';
  return checkError('missing-config', message);
}

function nothingTested(): Failure {
  const message = 'It tested no operation. Check that the schema has some, and any filter in the command.';
  return checkError('no-evidence', message);
}
