import { UNSTEADY, type Fault, type Outcome } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Attempt, Experiment } from './experiment';
import { PlainTexts } from './plain-text';
import { halving, packed } from './together';

/** A warm compiler checks so many faults in the time that another takes to start. */
const FAULTS_FOR_A_LANE = 10;

/** No switch finds a test of types, and nothing has survived before it has passed those. */
export async function tryOnTypeTests(experiment: Experiment, survivors: Fault[]): Promise<void> {
  const { typeTests = [] } = experiment.tester.trace ?? {};
  const { budget } = experiment.setting;
  if (typeTests.length === 0 || survivors.length === 0) return;

  // A compiler gives the same answer each time, so one control serves all, and a failure needs no repeat.
  const step = await experiment.take(async (lane) => {
    const isWarm = (await experiment.warm(lane, {}))?.runner.hello.typeTests.length;
    if (isWarm && hasPassed(await experiment.run(lane, 'confirm', {}, typeTests))) return 'confirm';
    const control = await experiment.run(lane, 'restart', {}, typeTests);
    experiment.history.noteControl(control.tests);
    return hasPassed(control) ? 'restart' : undefined;
  });
  if (!step) return survivors.forEach((fault) => experiment.settle(fault, UNSTEADY));

  // A build costs more than the check, and most survivors change no type that it declares.
  const [left, texts] = [new Set(survivors), new PlainTexts(experiment, step)];
  await halving(experiment, experiment.isBuilt ? packed(survivors) : [], step, async (group, lane) => {
    const run = await experiment.run(lane, step, texts.withAll(group), typeTests, { isFaulty: true });
    if (hasPassed(run)) for (const fault of group) left.delete(fault);
    return hasPassed(run);
  });

  const most = step === 'confirm' ? Math.ceil(left.size / FAULTS_FOR_A_LANE) : undefined;
  await experiment.forEach(
    [...left],
    step,
    async (fault, lane) => {
      if (budget.isOver) return void experiment.outcomes.delete(fault);
      const warm = step === 'confirm' ? await tryOne(experiment, lane, fault, 'confirm') : UNSTEADY;
      // What the warm compiler cannot decide goes to the suite's own command.
      const outcome = warm === UNSTEADY ? await tryOne(experiment, lane, fault, 'restart') : warm;
      if (outcome) experiment.settle(fault, outcome);
    },
    most,
  );
}

/** Nothing comes back where the type tests pass. */
async function tryOne(
  experiment: Experiment,
  lane: Lane,
  fault: Fault,
  step: 'confirm' | 'restart',
): Promise<Outcome | undefined> {
  const { files = {} } = new PlainTexts(experiment, step).of(fault) ?? {};
  const run = await experiment.run(lane, step, files, experiment.tester.trace?.typeTests, { isFaulty: true });
  if (hasPassed(run)) return undefined;
  const [refusal] = valuesOf(run.events, 'refusal');
  if (refusal !== undefined) return { status: 'undecided', doubt: 'refused', refusal };
  // The warm compiler reports errors in the source under its own name.
  if (run.isRefused ?? run.failing.some(({ name }) => name === 'tsc')) return { status: 'invalid', step };
  const killers = run.failing.flatMap(({ name, file }) => (file ? { name, file } : []));
  return killers.length > 0 ? { status: 'killed', killers, isByCompiler: true, step } : UNSTEADY;
}

function hasPassed({ failing, isTimedOut }: Attempt): boolean {
  return failing.length === 0 && !isTimedOut;
}
