import { fileKindOf, memoize, splitLines, type IdleTest, type TestResult } from '@codedecay/core';
import type { Fault, Trials } from '@codedecay/trials';
import type { CollectContext } from '../adapter';
import { faultsIn } from './make';
import type { DrivenPlan } from './plan';
import { rangesIn } from './ranges';

/** The gate tries no more faults on one test. docs/audit.md states it. */
const MOST_FAULTS = 50;
/** Only a compiler can fail these. */
export const CHECKS_TYPES =
  /\b(expectTypeOf|assertType|expectType)\b|@ts-expect-error|\btype \w+ =\s*\[?\s*(Expect|Assert|Check)\w*</;

/** The tests that notice nothing: among those that the change adds or, in an audit, among all. */
export async function findIdleTests(
  context: CollectContext<unknown>,
  plan: DrivenPlan,
  trials: Trials,
  tried: Fault[],
): Promise<IdleTest[] | undefined> {
  const { folder, check, change, engine } = context;
  const [{ addedTests, excluded = [] }, { isAudit }] = [change, engine];
  if (!addedTests && !isAudit) return undefined;
  const tests = engine.baseline()?.tests ?? [];
  const linesOf = memoize((file: string) => splitLines(folder.workspace.read(file) ?? ''));
  const checksTypes = ({ file, line = 1 }: IdleTest) => {
    const later = tests.flatMap((test) =>
      test.file === file && (test.line ?? 0) > line ? (test.line ?? 0) - 1 : [],
    );
    return CHECKS_TYPES.test(
      linesOf(file)
        .slice(line - 1, Math.min(...later))
        .join('\n'),
    );
  };
  const isOwnSource = (file: string) =>
    context.owns(file) && fileKindOf(file, check.root) === 'source' && folder.workspace.isFile(file);

  const idle = await trials.findIdle({
    isWanted: ({ file = '', line = 0 }: TestResult) => Boolean(isAudit || addedTests?.[file]?.includes(line)),
    tried,
    // A test that notices a fault in excluded code is not idle.
    faultsIn:
      isAudit && excluded.length === 0
        ? undefined
        : (files) => faultsIn(context, plan, rangesIn(folder, files.filter(isOwnSource))),
    most: isAudit ? Infinity : MOST_FAULTS,
  });
  return idle.filter((test) => !checksTypes(test));
}
