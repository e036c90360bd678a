import { mkdirSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import {
  checkError,
  CheckFailure,
  fileKindOf,
  globMatcher,
  groupBy,
  listSome,
  plural,
  unique,
} from '@codedecay/core';
import type { CommandResult, Failure, TestResult } from '@codedecay/core';
import { placeInside, readReport, runSuite } from '@codedecay/suites';
import { requirePackages } from '../install';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import {
  printedInteractions,
  providerInteractions,
  readPactRecord,
  type PactRecord,
} from '../formats/pact-record';
import { installAs, ownPackages, PACKAGE, SCRIPT } from './detect';
import type { PactPlan } from './plan';
import { pactFilesOf, toResults } from './results';

type Context = CollectContext<PactPlan>;

/** How the tests themselves went. `result` is there for a command, whose output is all that it may leave. */
interface TestRun {
  tests?: TestResult[];
  failure?: Failure;
  result?: CommandResult;
}

const PACT_TEST = /(?<![A-Za-z])pact|Pact|addInteraction|uponReceiving|verifyProvider/;
const NO_TESTS =
  /No tests? (files )?found|No pacts (were )?found|^ *0 passing|^[#ℹ] pass 0$|^ *Tests:? +\d+ skipped(, \d+ total| \(\d+\))$/m;

export async function collectPact(context: Context): Promise<Collected> {
  const { plan, scratch } = context;
  context.requireCommands();
  if (plan.mode !== 'command') requirePact(context);

  const folder = join(scratch, 'records');
  mkdirSync(folder);
  const recorder = placeInside(import.meta.dirname, 'pact-recorder.inside.cjs', scratch);
  const run = await runContractTests(context, environmentOf(context, recorder));
  const records: PactRecord[] = [];
  for (const name of readdirSync(folder).sort())
    records.push(await readReport(join(folder, name), readPactRecord));

  const interactions = toResults(records, context);
  if (
    interactions.length === 0 &&
    !records.some(({ kind }) => kind === 'verification' || kind === 'unfinished')
  ) {
    return withoutInteractions(run, records, context);
  }
  // A verifier rejects with its whole result as the message, which the interactions have already told.
  const hasFailed = interactions.some(({ status }) => status === 'failed');
  const others = (run.tests ?? []).filter(
    ({ status, message }) => status !== 'passed' && !(hasFailed && message?.includes('"pendingErrors"')),
  );
  return {
    tests: [...interactions, ...others],
    summary: `${plural(interactions.length, 'interaction')} checked.`,
    failure: hasFailed ? undefined : (incomplete(records) ?? run.failure ?? unwatched(records, context)),
    warnings: warningsOf(records, context),
  };
}

function requirePact(context: Context): void {
  const { plan, folder } = context;
  const own = ownPackages(folder);
  // A script may hand over to other projects, or to another language's Pact.
  const needed =
    own.length > 0 || (plan.mode === 'script' && folder.manifest.scripts[SCRIPT]) ? own : [PACKAGE];
  requirePackages(context.folder, needed, installAs);
}

function environmentOf({ plan, check }: Context, recorder: string): NodeJS.ProcessEnv {
  const options =
    (plan.mode === 'suite' && plan.suite.env['NODE_OPTIONS']) ||
    (check.testEnv['NODE_OPTIONS'] ?? process.env['NODE_OPTIONS']);
  return {
    NODE_OPTIONS: [options, `--require ${JSON.stringify(recorder)}`].filter(Boolean).join(' '),
    PACT_DO_NOT_TRACK: 'true',
    // A filter left in the shell would narrow the verification unseen, and the narrow pass would be cached.
    PACT_DESCRIPTION: undefined,
    PACT_PROVIDER_STATE: undefined,
    PACT_PROVIDER_NO_STATE: undefined,
    ...(plan.mode !== 'command' && {
      PACT_BROKER_BASE_URL: undefined,
      PACT_BROKER_PUBLISH_VERIFICATION_RESULTS: undefined,
    }),
  };
}

async function runContractTests(context: Context, env: NodeJS.ProcessEnv): Promise<TestRun> {
  const { plan, folder } = context;
  if (plan.mode === 'none') {
    throw new CheckFailure(
      'missing-config',
      `No test runner and no ${SCRIPT} script were found. Add that script, or set command.`,
    );
  }
  if (plan.mode !== 'suite') {
    const result = await context.run(plan.command, { env });
    return { result, failure: exitFailure(result) };
  }
  const files = folder
    .files()
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file) && fileKindOf(file, '.') === 'test')
    .filter((file) => context.owns(folder.relative(file)) && PACT_TEST.test(`${file} ${folder.read(file)}`));
  if (files.length === 0) {
    throw new CheckFailure(
      'no-evidence',
      `No test file here uses Pact. If one does, run it from a ${SCRIPT} script.`,
    );
  }
  return runSuite(context, plan.suite, {
    files: files.map((file) => folder.relative(file)),
    args: context.check.args,
    env,
  });
}

function withoutInteractions(
  { tests, failure, result }: TestRun,
  records: PactRecord[],
  { folder }: Context,
): Collected {
  const failed = tests?.filter(({ status }) => status === 'failed' || status === 'broken');
  if (failure || failed?.length) return { tests: failed, failure };

  const output = stripVTControlCharacters(`${result?.stdout}\n${result?.stderr}`);
  const wasWatched = !result || (records.some(({ kind }) => kind === 'runner') && folder.installed(PACKAGE));
  const printsNone =
    NO_TESTS.test(output) ||
    (/^Verifying a pact between/m.test(output) &&
      !/returns a response|generates a /.test(output) &&
      printedInteractions(output).length === 0);
  if (wasWatched || printsNone) return { failure: nothingChecked('The tests ran no Pact interaction.') };
  return {
    warnings: [
      'Only the exit code was seen: no interaction of Pact JS was observed. A command that sets NODE_OPTIONS must add to it, not replace it.',
    ],
  };
}

/** Pact itself passes a verification that has no interaction. */
function incomplete(records: PactRecord[]): Failure | undefined {
  if (records.some(({ kind }) => kind === 'unfinished')) {
    return checkError(
      'no-evidence',
      'A provider verification started, but the process ended before it did. Await verifyProvider().',
    );
  }
  const isEmpty = records.some(
    (record) => record.kind === 'verification' && providerInteractions(record).length === 0,
  );
  return isEmpty ? nothingChecked('A provider verification covered no interaction.') : undefined;
}

function nothingChecked(what: string): Failure {
  return checkError('no-evidence', `${what} Check the pact files, and any filter or skipped test.`);
}

/** A pass must not outlive a change to a pact file that the check's key knows nothing of. */
function unwatched(records: PactRecord[], context: Context): Failure | undefined {
  const isInput = globMatcher(
    context.check.inputs
      .filter((glob) => !glob.startsWith('!'))
      .flatMap((glob) => [glob, posix.join(glob, '**')]),
  );
  const files = records
    .flatMap((record) => (record.kind === 'verification' ? pactFilesOf(record, context.resolve) : []))
    .filter((file) => !context.owns(file) && !isInput(file));
  if (files.length === 0) return undefined;
  const inputs = unique(files).map((file) => `"{workspaceRoot}/${file}"`);
  const message = `A change to ${listSome(unique(files))} would not rerun this check. Add inputs: [${inputs.join(', ')}] to its entry.`;
  return checkError('missing-config', message);
}

function warningsOf(records: PactRecord[], { resolve, check }: Context): string[] {
  const writes = groupBy(
    records.filter((record) => record.kind === 'write'),
    ({ file }) => file,
  );
  const changed = [...writes].flatMap(([path, all]) =>
    all[0]?.before === all.at(-1)?.after ? [] : (resolve(path) ?? []),
  );
  const isRemote = records.some((record) => record.kind === 'verification' && record.isRemote);
  return [
    ...changed.map(
      (file) =>
        `The tests changed the contract in ${file}. Commit it and run again, so that its provider is verified against it.`,
    ),
    ...(isRemote && check.cache
      ? ['Pacts came from a broker or a URL, whose changes rerun nothing. Set cache: false.']
      : []),
  ];
}
