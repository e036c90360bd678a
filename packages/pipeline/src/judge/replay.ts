import {
  addedLines,
  firstLine,
  groupBy,
  keepStart,
  listSome,
  outlineOf,
  plural,
  sortLines,
  sum,
  toRanges,
  unique,
  type Check,
  type Replay,
} from '@codedecay/core';
import type { Assessment, Draft } from './assessment';
import type { Facts } from './facts';
import { didRun } from './lines';
import { describeMutant } from './mutation';

/** The unchanged lines of a file that only the old tests ran or proved. */
export interface Loss {
  file: string;
  unrun: number[];
  mutants: Replay['killedOnlyBefore'];
}

export function lossesOf({ covered, killedOnlyBefore }: Replay, { scope, merged }: Facts): Loss[] {
  const changed = new Map(scope.files.map((change) => [change.file, new Set(addedLines(change))]));
  const mutants = groupBy(killedOnlyBefore, ({ file }) => file);
  return Object.entries(covered)
    .filter(([file]) => scope.kindOf(file) === 'source')
    .map(([file, before]) => {
      const isUnchanged = (line: number) => !changed.get(file)?.has(line);
      const [now, outline] = [merged.get(file), outlineOf(file, scope.textOf(file) ?? '')];
      const isUnrun = (line: number) =>
        now !== undefined && didRun(before, outline, line) && didRun(now, outline, line) === false;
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

export function assessReplay(check: Check, replay: Replay, facts: Facts): Assessment {
  const today = facts.judged.find((one) => one.check.id === `${check.project}:coverage`)?.evidence.coverage;
  if (!today) {
    const skipped = "Today's tests left no coverage to compare the old tests' with.";
    return { summary: skipped, findings: [], skipped };
  }
  const losses = lossesOf(replay, facts);
  const hidden = today.excluded.filter((file) => replay.covered[file]);
  const changed = facts.filesOf(check).map(({ change }) => change.file);
  const beside = changed.length > 0 ? ` (changed source: ${listSome(changed)})` : '';
  const total = sum(losses, (loss) => lostLines(loss).length);
  return {
    summary: total > 0 ? `Only they prove ${plural(total, 'unchanged line')}.` : 'No line is lost.',
    findings: [
      ...losses.flatMap((loss) => lossFindings(loss, facts)),
      ...replay.rewritten.map(({ name, file, message = '' }): Draft => ({
        rule: 'rewritten-test',
        severity: 'medium',
        failing: false,
        message: `The old test "${name}" fails on today's source, so an expectation moved: ${keepStart(firstLine(message), 200)}${beside}`,
        file,
        detail: message,
        identity: name,
      })),
      ...hidden.map((file): Draft => ({
        rule: 'silenced',
        severity: 'medium',
        failing: false,
        message: "This change leaves the file out of the test runner's coverage.",
        file,
      })),
    ],
  };
}

function lossFindings({ file, unrun, mutants }: Loss, { scope }: Facts): Draft[] {
  const { code } = outlineOf(file, scope.textOf(file) ?? '');
  const common = { severity: 'high', failing: true, file } as const;
  return [
    ...toRanges(unrun, (line) => !code.has(line)).map(([line, endLine]) => ({
      ...common,
      rule: 'lost-coverage',
      message: `The old tests ran ${line === endLine ? 'this line' : `lines ${line}-${endLine}`}, and today's do not.`,
      line,
      endLine,
    })),
    ...mutants.map((mutant) => ({
      ...common,
      rule: 'lost-assertion',
      message: `The old tests noticed this mutant (${describeMutant(mutant)}), and today's do not.`,
      line: mutant.line,
      column: mutant.column,
      diff: mutant.diff,
      tests: mutant.tests,
      identity: `${mutant.mutator} ${mutant.replacement}`,
    })),
  ];
}
