import {
  didRun,
  firstLine,
  groupBy,
  keepStart,
  listSome,
  outlineOf,
  plural,
  sortLines,
  sum,
  testsOf,
  toRanges,
  unique,
  type Check,
  type Replay,
} from '@codedecay/core';
import type { Assessment, Remark } from '@codedecay/core';
import { changedLines } from '../change/scope';
import { hasBroken } from './credit';
import type { Facts } from './facts';
import { describeMutant } from './mutation';

/** The unchanged lines of a file that only the old tests ran or proved. */
export interface Loss {
  file: string;
  unrun: number[];
  mutants: Replay['killedOnlyBefore'];
}

export function lossesOf(
  { covered, killedOnlyBefore }: Replay,
  { scope, merged, judged, isExcluded }: Facts,
): Loss[] {
  const changed = new Map(scope.files.map((change) => [change.file, new Set(changedLines(change))]));
  const hasNoTests = (file: string) =>
    judged.some(
      ({ check, evidence }) => check.id === `${scope.projectOf(file)}:coverage` && evidence.skipped,
    );
  const mutants = groupBy(killedOnlyBefore, ({ file }) => file);
  return Object.entries(covered)
    .filter(([file]) => scope.kindOf(file) === 'source' && !isExcluded(file))
    .map(([file, before]) => {
      const isUnchanged = (line: number) => !changed.get(file)?.has(line);
      const [now, outline] = [merged.get(file), outlineOf(file, scope.textOf(file) ?? '')];
      // With its last test gone, a project may have no coverage at all.
      const isUnrun = (line: number) =>
        didRun(before, outline, line) && (now ? didRun(now, outline, line) === false : hasNoTests(file));
      const unrun = [...outline.code].filter((line) => isUnchanged(line) && isUnrun(line));
      return {
        file,
        unrun,
        mutants: (mutants.get(file) ?? []).filter(({ line }) => isUnchanged(line) && !unrun.includes(line)),
      };
    })
    .filter(({ unrun, mutants }) => unrun.length + mutants.length > 0);
}

export function lostLines({ unrun, mutants }: Loss): number[] {
  return sortLines(unique([...unrun, ...mutants.map(({ line }) => line)]));
}

/** The old tests that today's run of their project does not have. */
export function removedTests({ judged }: Facts): { project: string; file: string; test: string }[] {
  return judged.flatMap(({ check: { project }, evidence: { replay } }) => {
    const today = replay && judged.find(({ check }) => check.id === `${project}:coverage`)?.evidence;
    if (!today || hasBroken(today)) return [];
    const names = new Set(today.tests?.filter(({ status }) => status !== 'skipped').map(({ name }) => name));
    return (replay.passed ?? []).flatMap(({ file, name }) =>
      file && !names.has(name) ? { project, file, test: name } : [],
    );
  });
}

export function assessReplay(check: Check, replay: Replay, facts: Facts): Assessment {
  const today = facts.judged.find((one) => one.check.id === `${check.project}:coverage`)?.evidence;
  if (!today || (!today.coverage && today.failure)) {
    const skipped = "Today's tests left no coverage to compare the old tests' with.";
    return { kind: 'plain', summary: skipped, findings: [], skipped };
  }
  const losses = lossesOf(replay, facts);
  const hidden = (today.coverage?.excluded ?? []).filter((file) => replay.covered[file]);
  const changed = facts.filesOf(check).map(({ change }) => change.file);
  const beside = changed.length > 0 ? ` (changed source: ${listSome(changed)})` : '';
  // A test that does not hold today either says nothing about what the change did.
  const unsteady = (today.tests ?? []).filter(({ status }) => status === 'flaky' || status === 'failed');
  const moved = replay.rewritten.filter(
    (old) => !unsteady.some((test) => test.file === old.file && test.name === old.name),
  );
  const total = sum(losses, (loss) => lostLines(loss).length);
  return {
    kind: 'plain',
    summary: total > 0 ? `Only they prove ${plural(total, 'unchanged line')}.` : 'No line is lost.',
    findings: [
      ...losses.flatMap((loss) => lossFindings(loss, facts)),
      ...moved.map(({ name, file, message = '' }): Remark => ({
        rule: 'rewritten-test',
        severity: 'medium',
        failing: false,
        message: `The old test "${name}" fails on today's source, so an expectation moved: ${keepStart(firstLine(message), 200)}${beside}`,
        file,
        detail: message,
        identity: name,
      })),
      ...hidden.map((file): Remark => ({
        rule: 'silenced',
        severity: 'medium',
        failing: false,
        message: "This change leaves the file out of the test runner's coverage.",
        file,
      })),
    ],
  };
}

function lossFindings({ file, unrun, mutants }: Loss, { scope }: Facts): Remark[] {
  const { code } = outlineOf(file, scope.textOf(file) ?? '');
  const common = { severity: 'high', failing: true, file } as const;
  return [
    ...toRanges(unrun, (line) => !code.has(line)).map(([line, endLine]) => ({
      ...common,
      rule: 'lost-coverage',
      isCreditable: true,
      message: `The old tests ran ${line === endLine ? 'this line' : `lines ${line}-${endLine}`}, and today's do not.`,
      line,
      endLine,
      unrun: unrun.filter((one) => line <= one && one <= endLine),
    })),
    ...mutants.map((mutant) => ({
      ...common,
      rule: 'lost-assertion',
      message: `The old tests noticed this mutant (${describeMutant(mutant)}), and today's do not.`,
      line: mutant.line,
      column: mutant.column,
      diff: mutant.diff,
      tests: testsOf(mutant),
      fault: mutant,
      identity: `${mutant.mutator} ${mutant.replacement}`,
    })),
  ];
}
