import { readFileSync } from 'node:fs';
import { agentProcess, type AgentPlan, type CollectContext } from '@codedecay/adapters';
import {
  CheckFailure,
  COMMANDS_OFF,
  LOCAL_FOLDER,
  plural,
  sha256,
  shellCommand,
  UsageError,
  writeAtomically,
} from '@codedecay/core';
import type { Check, Gap, Report } from '@codedecay/core';
import { gapsOf } from '@codedecay/report';
import { inCopy } from '@codedecay/trials';
import { newRunId } from '../plan/run-plan';
import { findWorkspaceRoot } from '../workspace/root';
import { openWorkspace } from '../workspace/workspace';
import { editsIn, startRepository, testCodeMatcher, type AgentEdits } from './agent-copy';
import { Bench } from './bench';
import { renderBundle } from './bundle';
import { findAgent, NO_AGENT } from './run-agent';
import { testAssignment, type Refusal } from './test-assignment';
import { vet } from './vet';

const CAVEAT =
  'A kept test pins what the code does today, whether that is right or wrong. Read its expectations before you commit it.';

export interface AddTestsOptions {
  cwd: string;
  rounds: number;
  /** Runs the gate on the working tree, without the agent. */
  check(): Promise<Report>;
  /** The words that start `codedecay`. */
  program: string[];
  log(message: string): void;
  signal?: AbortSignal;
}

export interface AddedTests {
  rounds: number;
  kept: { file: string; tests: string[]; gap: string; place: string; message: string }[];
  refused: Refusal[];
  /** Why it ended early, or what went wrong with the agent. */
  notes: string[];
  caveat: string;
  /** Of the working tree as it is left. */
  report: Report;
}

/** Asks the configured agent for tests, and lets into the working tree only those that trials prove. */
export async function addTests(options: AddTestsOptions): Promise<AddedTests> {
  const { rounds, check, log, signal } = options;
  const root = findWorkspaceRoot(options.cwd);
  const configured = openWorkspace(root, []);
  const agent = findAgent(configured);
  if (!agent || !(agent.plan as AgentPlan).command) throw new UsageError(NO_AGENT);
  if (!configured.config.safety.allowCommands) throw new UsageError(COMMANDS_OFF);

  const result: AddedTests = {
    rounds: 0,
    kept: [],
    refused: [],
    notes: [],
    caveat: CAVEAT,
    report: await check(),
  };
  const shelf = `${LOCAL_FOLDER}/add-tests/${newRunId()}`;
  while (result.rounds < rounds && !signal?.aborted) {
    const all = gapsOf(result.report);
    const gaps = all.filter(({ sourceDigest }) => sourceDigest);
    const isRed = all.some(({ rule }) => rule === 'failed-test' || rule === 'broken-test');
    if (isRed)
      result.notes.push('Some tests fail already. Mend them first: beside them, no new test can be proven.');
    if (gaps.length === 0 || isRed) break;

    log(`Round ${++result.rounds} of ${rounds}: asking the agent to close ${plural(gaps.length, 'gap')}.`);
    const keptBefore = result.kept.length;
    const round = { agent, gaps, result, options, shelf: `${shelf}/${result.rounds}` };
    const hasEdits = await Bench.use(openWorkspace(root, []), result.report, { signal }, (bench) =>
      playRound(bench, round),
    );
    if (result.kept.length > keptBefore && !signal?.aborted) result.report = await check();
    if (!hasEdits) break;
  }
  return result;
}

interface Round {
  agent: Check;
  gaps: Gap[];
  result: AddedTests;
  options: AddTestsOptions;
  /** The folder that keeps what the agent wrote, whatever becomes of it. */
  shelf: string;
}

/** Returns whether another round could go differently. */
async function playRound(bench: Bench, round: Round): Promise<boolean> {
  const { gaps, result, options, shelf } = round;
  const { folder } = bench.workspace;
  const digestOf = (file: string) =>
    folder.isFile(file) ? sha256(readFileSync(folder.path(file))) : undefined;
  const asFound = new Map(
    folder
      .files()
      .filter(testCodeMatcher(bench.plan.projects))
      .map((file) => [file, digestOf(file)]),
  );

  const edits = await askAgent(bench, round);
  // Under its own name, a test runner would find it there.
  const shelved = (file: string) => `${shelf}/${file}.txt`;
  for (const [file, content] of Object.entries(edits))
    if (content) writeAtomically(folder.path(shelved(file)), content);
  const refuse = (files: string[], reason: string) =>
    result.refused.push(
      ...files.map((file) => ({
        file,
        reason,
        round: result.rounds,
        savedAs: edits[file] ? shelved(file) : undefined,
      })),
    );
  if (Object.keys(edits).length === 0) {
    result.notes.push('The agent changed no file.');
    return false;
  }

  options.log(`Trying ${plural(Object.keys(edits).length, 'changed file')}.`);
  const vetted = await vet(edits, gaps, bench).catch((error: unknown) => {
    if (!bench.signal?.aborted) throw error;
  });
  if (!vetted || bench.signal?.aborted) {
    refuse(Object.keys(edits), 'The run was interrupted before this edit was proven.');
    return false;
  }

  for (const one of vetted) {
    const touched = one.files.find(
      (file) => digestOf(file) !== asFound.get(file) && digestOf(file) !== sha256(edits[file] ?? ''),
    );
    if ('reason' in one) refuse(one.files, one.reason);
    else if (touched)
      refuse(
        one.files,
        `It was proven, but ${touched} has been edited in the working tree meanwhile, and is left as it is.`,
      );
    else {
      for (const file of one.files) writeAtomically(folder.path(file), edits[file] ?? '');
      for (const { gap, tests } of one.closes)
        result.kept.push({
          file: one.files[0] ?? '',
          tests,
          gap: gap.id,
          place: `${gap.file}:${gap.line}`,
          message: gap.message,
        });
    }
  }
  return true;
}

async function askAgent(bench: Bench, { agent, gaps, result, options }: Round): Promise<AgentEdits> {
  const { root, folder } = bench.workspace;
  const plan = agent.plan as AgentPlan;
  const overlay = { [`${LOCAL_FOLDER}/.gitignore`]: '*\n' };

  return inCopy(bench.contextFor({ check: agent }), { overlay }, async (inside) => {
    const copy = inside.folder.workspaceRoot;
    const assignment = testAssignment(result.report, gaps, {
      folder,
      refused: result.refused.filter(({ round }) => round === result.rounds - 1),
      recheckOf: ({ id }) => shellCommand([...options.program, 'recheck', id, '--cwd', root, '--from', copy]),
    });
    writeAtomically(inside.folder.path(plan.bundlePath), renderBundle(assignment, plan));
    startRepository(copy);
    const { failure } = await agentProcess
      .collect(inside as CollectContext<AgentPlan>)
      .catch((error: unknown) => {
        if (!(error instanceof CheckFailure)) throw error;
        return { failure: error };
      });
    if (failure) result.notes.push(`The agent did not finish round ${result.rounds}: ${failure.message}`);
    return editsIn(copy);
  });
}
