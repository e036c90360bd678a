import { memoize, sum, unique, type TextEdit } from '@codedecay/core';
import type { Fault } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import { isolatesFiles } from '../trace/trace';
import type { Experiment } from './experiment';
import type { PlainTexts } from './plain-text';
import type { Reach } from './reach';
import type { Reloaded } from './reload';

/** Faults that each pass may fail together, and a larger group would do so too often. */
const MOST = 8;

/** The faults that have passed in a group, each with the test files that it has passed there. */
export type Passed = Map<Fault, { files: string[]; isLoaded: boolean }>;

interface Together {
  experiment: Experiment;
  reach: Reach;
  texts: PlainTexts;
  reloaded: Reloaded;
}

/** Tries each group as plain text, on the test files that its faults have passed alone. */
export async function tryTogether(
  groups: Fault[][],
  together: Together,
  step: 'confirm' | 'restart',
): Promise<Passed> {
  const { experiment, texts } = together;
  const filesOf = (fault: Fault) => passedAlone(fault, together);
  const passed: Passed = new Map();
  await halving(experiment, groups, step, async (group, lane) => {
    const selection = unique(group.flatMap(filesOf));
    const limitMs = experiment.limitBeside(experiment.usualMsOf(step, selection));
    const run = await experiment.run(lane, step, texts.withAll(group, selection), selection, {
      isFaulty: true,
      bails: true,
      limitMs,
    });
    if (run.failing.length > 0 || run.isTimedOut || valuesOf(run.events, 'refusal').length > 0) return false;
    for (const fault of group) {
      experiment.compareWithTrace(fault, lane, selection, run.events);
      passed.set(fault, { files: filesOf(fault), isLoaded: texts.isLoadedIn(run, fault, group) });
    }
    return true;
  });
  return passed;
}

/** A group that fails is halved, and says nothing about any of its faults. A single fault is left to the caller. */
export async function halving(
  experiment: Experiment,
  groups: Fault[][],
  step: 'confirm' | 'restart',
  passes: (group: Fault[], lane: Lane) => Promise<boolean>,
): Promise<void> {
  const { budget } = experiment.setting;
  while ((groups = groups.filter(({ length }) => length > 1)).length > 0 && !budget.isOver) {
    const halves: Fault[][] = [];
    await experiment.forEach(groups, step, async (group, lane) => {
      if (!budget.isOver && !(await passes(group, lane)))
        halves.push(...[0, 1].map((half) => group.filter((_, at) => at % 2 === half)));
    });
    groups = halves;
  }
}

/** One fault could hide another, so each shares a run only on the test files that it has passed alone. */
function passedAlone(fault: Fault, { experiment, reach, reloaded }: Together): string[] {
  const [judges = [], seen] = [reach.judgesOf(fault), reach.seenFor(fault)];
  const passed = seen.filter((file) => reloaded.hasPassedAll(fault, file));
  if (isolatesFiles(experiment.tester.trace)) return passed;
  return reach.isWhole && seen.length > 0 && passed.length === seen.length ? judges : [];
}

/** Groups of faults that one run can try as plain text. */
export function groupsOf(faults: Fault[], together: Together): Fault[][] {
  const { experiment, reach, texts } = together;
  const fit = faults.filter(
    (fault) =>
      texts.canHold(fault) && !experiment.handedOn.has(fault) && passedAlone(fault, together).length > 0,
  );
  // Those that need a slow test come together, so that it runs for few groups. But suites that group alike share builds.
  const costOf = memoize((fault: Fault) => (experiment.build ? 0 : sum(reach.seenFor(fault), reach.costOf)));
  return packed(fit.toSorted((a, b) => costOf(b) - costOf(a)));
}

/** As few groups as there can be, of faults that do not touch. */
export function packed(faults: Fault[]): Fault[][] {
  const groups: Fault[][] = [];
  for (const fault of faults) {
    const group = groups.find((some) => some.length < MOST && !some.some((other) => overlap(fault, other)));
    if (group) group.push(fault);
    else groups.push([fault]);
  }
  return groups.filter(({ length }) => length > 1);
}

/** Two faults on one line often fail together, as `false || false` does in Go's vet. */
function overlap(a: Fault, b: Fault): boolean {
  const touches = (one: TextEdit) => b.edits.some(({ start, end }) => start <= one.end && one.start <= end);
  return a.file === b.file && (a.line === b.line || a.edits.some(touches));
}
