import { CheckFailure, lazy, type CommandResult, type Failure } from '@codedecay/core';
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
  const found = await context.findReports(patterns, { writtenBy: started, optional });
  return { result: await started(), found };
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
  if (!command) return read(await context.findReports(patterns, { optional }), undefined);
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
