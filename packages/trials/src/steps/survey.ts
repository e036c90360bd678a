import { unique } from '@codedecay/core';
import type { Fault } from '../faults/fault';
import { isolatesFiles } from '../trace/trace';
import type { Selection } from './attempt';
import type { Experiment } from './experiment';
import { UNNAMED, type Reach } from './reach';

/** The test files that may notice any of these faults. */
export function usersOfAll(experiment: Experiment, faults: Fault[]): Selection {
  const selections = unique(faults.map(({ file }) => file)).map(experiment.usersOf);
  return selections.every((files) => files)
    ? unique(selections.flatMap((files) => files ?? [])).sort()
    : undefined;
}

/** Finds which test files reach which faults through the suite's own command, for a runner that has no reloads. */
export function survey(experiment: Experiment, reach: Reach, faults: Fault[]): Promise<void> {
  const users = usersOfAll(experiment, faults);
  return experiment.take(async (lane) => {
    const first = await experiment.run(lane, 'restart', reach.switched, users);
    // A test that fails only now and then must not cost every fault its reach.
    const run =
      first.failing.length > 0 ? await experiment.run(lane, 'restart', reach.switched, users) : first;
    experiment.history.notePassed(run.tests);
    if (run.failing.length === 0 && !run.isTimedOut) experiment.history.noteControl(first.tests);

    const testFiles = new Set(experiment.tester.tests.map(({ file }) => file));
    reach.note(run.events, ({ testFile }) => {
      const file = testFile && lane.fileAt(testFile);
      return [file && testFiles.has(file) ? file : UNNAMED];
    });
    const failed = run.failing.map(({ file }) => file);
    const isSound = !run.isTimedOut && failed.every((file) => file && isolatesFiles(experiment.tester.trace));
    reach.isWhole = isSound && failed.length === 0;
    for (const file of isSound ? (users ?? []) : []) if (!failed.includes(file)) reach.surveyed.set(file, []);
    for (const file of isSound ? failed : [undefined])
      experiment.fallen.set(file, 'the tests fail with switches in the source');
    experiment.hasControl = reach.isWhole;
    experiment.measureMs = run.durationMs;
  });
}
