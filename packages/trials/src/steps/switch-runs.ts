import { unique } from '@codedecay/core';
import { keyOfTest, type Fault } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import { isolatesFiles } from '../trace/trace';
import type { Attempt, Selection } from './attempt';
import type { Experiment } from './experiment';
import { hasHeard } from './plain-text';
import type { Reach } from './reach';
import { usersOfAll } from './survey';

/** With fewer faults than this, the controls cost more than the builds that they spare. */
const FEWEST = 4;

/**
 * Spares each kill a build where the runner has no reloads. The source is built once with all its switches, and the
 * suite's runner starts on that for each fault. As in a reload, this can show a kill and nothing else.
 */
export async function killBySwitches(experiment: Experiment, reach: Reach, faults: Fault[]): Promise<void> {
  const { history, setting, tester } = experiment;
  const run = (lane: Lane, selection: Selection, fault?: Fault) =>
    experiment.run(lane, 'restart', reach.switched, selection, {
      isPrebuilt: true,
      isFaulty: fault !== undefined,
      fault: fault && reach.numbers.get(fault),
      limitMs: experiment.limitBeside(experiment.measureMs),
    });
  const control = () => experiment.take((lane) => run(lane, usersOfAll(experiment, faults)));
  const forEach = (some: Fault[], job: (fault: Fault, lane: Lane) => Promise<unknown>) =>
    experiment.forEach(
      some,
      'restart',
      async (fault, lane) => void (setting.budget.isOver || (await job(fault, lane))),
    );

  // The suite's own steps may do more for its tests than write files, and a quick build is not worth sparing.
  const before = faults.length >= FEWEST && (await control());
  if (!before || !hasPassed(before) || setting.builder.lastMs < before.durationMs) return;

  const failures = new Map<Fault, Attempt>();
  await forEach(faults, async (fault, lane) => {
    const first = await run(lane, reach.judgesOf(fault), fault);
    if (first.failing.length > 0 && isClean(first)) failures.set(fault, first);
  });
  if (failures.size === 0 || !hasPassed(await control())) return;

  await forEach([...failures.keys()], async (fault, lane) => {
    const failed = failures.get(fault)?.failing.filter((test) => history.isSteady(test)) ?? [];
    const files = isolatesFiles(tester.trace) ? unique(failed.flatMap(({ file }) => file ?? [])) : [];
    const selection = files.length > 0 ? files.slice(0, 1) : reach.judgesOf(fault);
    const again = await run(lane, selection, fault);
    const killers = again.failing
      .filter((test) => failed.some((one) => keyOfTest(one) === keyOfTest(test)))
      .map(({ name, file }) => ({ name, file }));
    if (killers.length === 0 || !isClean(again) || !hasHeard(again, reach.numbers.get(fault) ?? NaN)) return;
    experiment.compareWithTrace(fault, lane, selection, again.events);
    experiment.settle(fault, { status: 'killed', killers, step: 'restart' });
  });
}

/** Plain text decides where a run has not ended, or the guard has refused it something. */
function isClean({ isTimedOut, events }: Attempt): boolean {
  return !isTimedOut && valuesOf(events, 'refusal').length === 0;
}

function hasPassed(run: Attempt): boolean {
  return run.failing.length === 0 && isClean(run);
}
