import { readFileSync } from 'node:fs';
import {
  CheckFailure,
  lazy,
  stampOf,
  writeAtomically,
  type CommandResult,
  type Failure,
} from '@codedecay/core';
import { inCopy } from '@codedecay/trials';
import { globSync } from 'tinyglobby';
import { findReports } from './find-reports';
import { exitFailure, type CollectContext, type Collected, type FoundReport } from './adapter';

type Context = CollectContext<unknown>;

/** Runs a tool, and finds the reports that this very run wrote. By default there may be none. */
export async function runForReports(
  context: Context,
  patterns: string[],
  run: () => Promise<CommandResult>,
  { optional = true } = {},
): Promise<{ result: CommandResult; found: FoundReport[] }> {
  if (patterns.length === 0) return { result: await run(), found: [] };
  const started = lazy(run);
  const found = await findReports(context.folder.workspaceRoot, patterns, { writtenBy: started, optional });
  return { result: await started(), found };
}

/**
 * A context whose commands run in a copy, for a tool that runs mutants of its own. What they write to these
 * patterns and to the check's `outputs` is brought back.
 */
export function runningInCopy<Given extends Context>(context: Given, patterns: string[]): Given {
  const run: Context['run'] = (command, options) =>
    inCopy(context.engine, { isGuarded: true }, async (inside) => {
      const [from, to] = [inside.folder.workspace, context.folder.workspace];
      const globs = [...patterns, ...context.check.outputs];
      const find = () => globSync(globs, { cwd: from.path(), dot: true, followSymbolicLinks: false });
      const before = new Map(find().map((file) => [file, stampOf(from.path(file)).text]));
      const result = await inside.run(command, options);
      for (const file of find().filter((one) => before.get(one) !== stampOf(from.path(one)).text)) {
        const text = readFileSync(from.path(file), 'latin1').replaceAll(from.path(), to.path());
        writeAtomically(to.path(file), Buffer.from(text, 'latin1'));
      }
      return result;
    });
  return { ...context, run };
}

export interface ReportSource {
  /** Writes the reports. Without it, they are only read. */
  command?: string;
  patterns: string[];
  /** A pattern may lead to no file. */
  optional?: boolean;
}

/**
 * Collects from the reports of the user's own command. `read` gets the failure for its exit code, if any.
 * Where the command failed and left nothing that `read` can use, `whenBothFail` has the last word.
 */
export async function collectFromReports(
  context: Context,
  { command, patterns, optional = false }: ReportSource,
  read: (found: FoundReport[], exit: Failure | undefined) => Promise<Collected>,
  whenBothFail = blameCommand,
): Promise<Collected> {
  if (!command)
    return read(await findReports(context.folder.workspaceRoot, patterns, { optional }), undefined);
  let exit: Failure | undefined;
  const run = async () => {
    const result = await context.run(command);
    exit = exitFailure(result);
    return result;
  };
  try {
    const { found } = await runForReports(context, patterns, run, { optional });
    return await read(found, exit);
  } catch (error) {
    if (exit && error instanceof CheckFailure) return whenBothFail(exit, error);
    throw error;
  }
}

/** A failed command explains its missing report, and is the thing to mend. */
function blameCommand(exit: Failure, { message }: CheckFailure): Collected {
  return { failure: exit, warnings: [message] };
}
