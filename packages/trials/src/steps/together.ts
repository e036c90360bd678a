import { sum, unique } from '@codedecay/core';
import type { Fault } from '../faults/fault';
import { valuesOf } from '../hook/events';
import { isolatesFiles } from '../trace/trace';
import type { Experiment } from './experiment';
import type { PlainTexts } from './plain-text';
import { OUTSIDE_TESTS, UNNAMED, type Reach } from './reach';
import type { Reloaded } from './reload';

/** Faults that each pass may fail together, and a larger group would do so too often. */
const MOST = 8;

interface Together {
  experiment: Experiment;
  step: 'confirm' | 'restart';
  reach: Reach;
  texts: PlainTexts;
  reloaded: Reloaded;
}

/** Where each test file starts by itself, a run for many faults costs what their own runs do. */
export function mayShareRuns({ tester }: Experiment): boolean {
  return !isolatesFiles(tester.trace);
}

/**
 * Takes faults whose test files are known, and gives those that have passed in a group. A group that fails is
 * halved, and says nothing about any of them.
 */
export async function tryTogether(
  faults: Fault[],
  { experiment, step, reach, texts, reloaded }: Together,
): Promise<Map<Fault, { isLoaded: boolean }>> {
  const { budget } = experiment.setting;
  const passed = new Map<Fault, { isLoaded: boolean }>();
  if (!reach.isWhole || !mayShareRuns(experiment)) return passed;
  const fit = faults.filter((fault) => texts.of(fault) && !fault.isNoticedBy && !experiment.hung.has(fault));
  let groups = groupsOf(fit, reach, (fault) =>
    reach.seenFor(fault).every((file) => reloaded.hasPassedAll(fault, file)),
  );
  while ((groups = groups.filter(({ length }) => length > 1)).length > 0 && !budget.isOver) {
    const halves: Fault[][] = [];
    await experiment.forEach(groups, step, async (group, lane) => {
      if (budget.isOver) return;
      const selection = unique(group.flatMap((fault) => reach.judgesOf(fault) ?? []));
      const options = { isFaulty: true, limitMs: experiment.limitBeside(experiment.measureMs) };
      const run = await experiment.run(lane, step, texts.withAll(group), selection, options);
      if (run.failing.length > 0 || run.isTimedOut || valuesOf(run.events, 'refusal').length > 0)
        return void halves.push(...[0, 1].map((half) => group.filter((_, at) => at % 2 === half)));
      for (const fault of group) {
        experiment.compareWithTrace(fault, lane, reach.judgesOf(fault), run.events);
        passed.set(fault, { isLoaded: texts.isLoadedIn(run, fault) });
      }
    });
    groups = halves;
  }
  return passed;
}

/**
 * Groups of faults that one run can try as plain text. One fault could hide another from a test that runs both.
 * So they have no test in common, or each has passed all of its test files alone.
 */
function groupsOf(faults: Fault[], reach: Reach, hasPassedAlone: (fault: Fault) => boolean): Fault[][] {
  const members = faults.flatMap((fault) => {
    const files = reach.seenFor(fault);
    if (files.length === 0 || reach.testsIn(UNNAMED, fault)) return [];
    const tests = files.flatMap((file) =>
      [...(reach.testsIn(file, fault) ?? [])].map((at) => `${at} ${file}`),
    );
    const isAtLoad = files.some((file) => reach.testsIn(file, fault)?.has(OUTSIDE_TESTS));
    return {
      fault,
      tests: new Set(tests),
      isAtLoad,
      isTried: hasPassedAlone(fault),
      costMs: sum(files, reach.costOf),
    };
  });
  type Member = (typeof members)[number];
  const areApart = (a: Member, b: Member) =>
    !a.isAtLoad && !b.isAtLoad && ![...a.tests].some((test) => b.tests.has(test));
  const mayMeet = (a: Member, b: Member) =>
    !overlap(a.fault, b.fault) && ((a.isTried && b.isTried) || areApart(a, b));

  const groups: Member[][] = [];
  // Those that need a slow test come together, so that it runs for few groups.
  for (const member of members.toSorted((a, b) => b.costMs - a.costMs)) {
    const group = groups.find((some) => some.length < MOST && some.every((other) => mayMeet(member, other)));
    if (group) group.push(member);
    else groups.push([member]);
  }
  return groups.map((group) => group.map(({ fault }) => fault));
}

function overlap(a: Fault, b: Fault): boolean {
  return (
    a.file === b.file &&
    a.edits.some((one) => b.edits.some(({ start, end }) => start <= one.end && one.start <= end))
  );
}
