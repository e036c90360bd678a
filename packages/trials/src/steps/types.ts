import { applyEdits, type Fault } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Attempt, Experiment } from './experiment';

/** A warm compiler checks so many faults in the time that another takes to start. */
const FAULTS_FOR_A_LANE = 10;

/** No switch finds a test of types, and nothing has survived before it has passed those. */
export async function tryOnTypeTests(experiment: Experiment, survivors: Fault[]): Promise<void> {
  const { typeTests = [] } = experiment.tester.trace ?? {};
  const { lanes, sourceOf, budget } = experiment.setting;
  if (typeTests.length === 0 || survivors.length === 0) return;

  // A compiler gives the same answer each time, so one control serves all, and a failure needs no repeat.
  const hasPassed = ({ failing, isTimedOut }: Attempt) => failing.length === 0 && !isTimedOut;
  const step = await lanes.take(async (lane) => {
    const isWarm = (await experiment.warm(lane, {}))?.runner.hello.typeTests.length;
    if (isWarm && hasPassed(await experiment.run(lane, 'confirm', {}, typeTests))) return 'confirm';
    const control = await experiment.run(lane, 'restart', {}, typeTests);
    experiment.history.noteControl(control.tests);
    return hasPassed(control) ? 'restart' : undefined;
  }, experiment.key);
  if (!step)
    return survivors.forEach((fault) => experiment.settle(fault, { status: 'undecided', doubt: 'unsteady' }));

  const most = step === 'confirm' ? Math.ceil(survivors.length / FAULTS_FOR_A_LANE) : undefined;
  await experiment.forEach(
    survivors,
    step,
    async (fault, lane) => {
      if (budget.isOver) return void experiment.outcomes.delete(fault);
      const source = sourceOf(fault.file);
      const files = { [fault.file]: source.encode(applyEdits(source.text, fault.edits)) ?? null };
      const run = await experiment.run(lane, step, files, typeTests, { isFaulty: true });
      if (hasPassed(run)) return;
      const killers = run.failing.flatMap(({ name, file }) => (file ? { name, file } : []));
      // The warm compiler reports errors in the source under its own name.
      const isRefused = run.isRefused ?? run.failing.some(({ name }) => name === 'tsc');
      if (valuesOf(run.events, 'refusal').length > 0)
        experiment.settle(fault, { status: 'undecided', doubt: 'refused' });
      else if (isRefused) experiment.settle(fault, { status: 'invalid', step });
      else if (killers.length > 0)
        experiment.settle(fault, { status: 'killed', killers, isByCompiler: true, step });
      else experiment.settle(fault, { status: 'undecided', doubt: 'unsteady' });
    },
    most,
  );
}
