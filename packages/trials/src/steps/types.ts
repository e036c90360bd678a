import { UNSTEADY, type Fault, type Outcome } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Attempt } from './attempt';
import type { Experiment } from './experiment';
import { PlainTexts } from './plain-text';
import { halving, packed } from './together';

/** A warm compiler checks so many faults in the time that another takes to start. */
const FAULTS_FOR_A_LANE = 10;

/** How the type tests run. */
interface Way {
  step: 'confirm' | 'restart';
  /** They check the source itself, as through `paths`, although the other tests load a build. */
  skipsBuild?: boolean;
}

/** No switch finds a test of types, and nothing has survived before it has passed those. */
export async function tryOnTypeTests(experiment: Experiment, survivors: Fault[]): Promise<void> {
  const { budget } = experiment.setting;
  if (!experiment.tester.trace?.typeTests.length || survivors.length === 0) return;
  const way = await experiment.take((lane) => findWay(experiment, lane, survivors));
  if (!way) return survivors.forEach((fault) => experiment.settle(fault, UNSTEADY));

  // A build costs more than the check, and most survivors change no type that it declares.
  const left = new Set(survivors);
  const groups = experiment.isBuilt && !way.skipsBuild ? packed(survivors) : [];
  await halving(experiment, groups, way.step, async (group, lane) => {
    const passes = hasPassed(await check(experiment, lane, group, way));
    if (passes) for (const fault of group) left.delete(fault);
    return passes;
  });

  const most = way.step === 'confirm' ? Math.ceil(left.size / FAULTS_FOR_A_LANE) : undefined;
  await experiment.forEach(
    [...left],
    way.step,
    async (fault, lane) => {
      if (budget.isOver) return void experiment.outcomes.delete(fault);
      const warm = way.step === 'confirm' ? await tryOne(experiment, lane, fault, way) : UNSTEADY;
      // What the warm compiler cannot decide goes to the suite's own command.
      const outcome = warm === UNSTEADY ? await tryOne(experiment, lane, fault, { step: 'restart' }) : warm;
      if (outcome) experiment.settle(fault, outcome);
    },
    most,
  );
}

/** A compiler gives the same answer each time, so this one control serves all, and a failure needs no repeat. */
async function findWay(experiment: Experiment, lane: Lane, faults: Fault[]): Promise<Way | undefined> {
  const { trace, context } = experiment.tester;
  const isWarm = (await experiment.warm(lane, {}))?.runner.hello.typeTests.length;
  const warm = isWarm ? await experiment.run(lane, 'confirm', {}, trace?.typeTests) : undefined;
  if (warm && hasPassed(warm)) {
    const checked = valuesOf(warm.events, 'load').flatMap((path) => lane.fileAt(path) ?? []);
    const isSource = () => {
      const listed = new Set(context.folder.workspace.files());
      return checked.every((file) => listed.has(file)) && faults.every(({ file }) => checked.includes(file));
    };
    return { step: 'confirm', skipsBuild: experiment.build && isSource() };
  }
  const control = await experiment.run(lane, 'restart', {}, trace?.typeTests);
  experiment.history.noteControl(control.tests);
  return hasPassed(control) ? { step: 'restart' } : undefined;
}

function check(
  experiment: Experiment,
  lane: Lane,
  faults: Fault[],
  { step, skipsBuild }: Way,
): Promise<Attempt> {
  const selection = experiment.tester.trace?.typeTests;
  const files = new PlainTexts(experiment, step).withAll(faults, selection);
  return experiment.run(lane, step, files, selection, { isFaulty: true, skipsBuild });
}

/** Nothing comes back where the type tests pass. */
async function tryOne(
  experiment: Experiment,
  lane: Lane,
  fault: Fault,
  way: Way,
): Promise<Outcome | undefined> {
  const [run, { step }] = [await check(experiment, lane, [fault], way), way];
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
