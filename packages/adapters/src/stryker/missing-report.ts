import { keepStart, plural, type CommandResult } from '@codedecay/core';
import type { CollectContext, Collected } from '../adapter';
import { hasRun, runSuite } from '../suites';
import type { StrykerSetup } from './setup';

const FIRST_RUN_FAILED = /failed tests in the initial test run|went wrong in the initial test run/;
/** Stryker's first error, with the indented line that continues it. */
const FIRST_ERROR = /\bERROR \w+ (.+(?:\r?\n\t.*\S)?)/;

export function foundNoTests(result: CommandResult): boolean {
  return outputOf(result).includes('No tests were executed');
}

/**
 * Says why Stryker stopped. Its words are the same for a project with no tests, for tests that do not load
 * and for tests that only its copy of the project breaks, so the project's own runner has to tell them apart.
 */
export async function explainMissingReport(
  context: CollectContext<unknown>,
  setup: StrykerSetup,
  result: CommandResult,
): Promise<Collected> {
  const output = outputOf(result);
  const said = FIRST_ERROR.exec(output)?.[1]?.replace(/\s+/g, ' ');
  const quote = said ? `It says: ${keepStart(said, 400)}` : 'Its output may say why.';
  const broken = (what: string): Collected => ({
    failure: { status: 'error', mode: 'no-evidence', message: `${what} ${quote}` },
  });
  if (!setup.tests || !(foundNoTests(result) || FIRST_RUN_FAILED.test(output))) {
    return broken(`Stryker exited with code ${result.exitCode} and wrote no report.`);
  }

  const { tests = [], failure } = await runSuite(context, setup.tests);
  const failing = tests.filter(({ status }) => status === 'failed' || status === 'broken');
  if (failing.length > 0) {
    const message = `Stryker needs passing tests, and ${plural(failing.length, 'test fails', 'tests fail')} with no mutant in place.`;
    return { tests, failure: { status: 'failed', mode: 'nonzero-exit', message } };
  }
  if (failure) return { failure };
  if (foundNoTests(result) && !tests.some(hasRun)) {
    return { skipped: tests.length > 0 ? 'Every test is skipped.' : 'It has no test files.' };
  }
  return broken(
    "The tests pass, but not in Stryker's copy of the project. Look for a test or a runner setting that depends on the project's real place, or on git.",
  );
}

function outputOf({ stdout, stderr }: CommandResult): string {
  return `${stdout}\n${stderr}`;
}
