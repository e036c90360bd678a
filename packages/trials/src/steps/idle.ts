import { groupBy, unique, type IdleTest, type TestResult } from '@codedecay/core';
import { inTurns, isRemoval, keyOfTest, type Fault, type TestName } from '../faults/fault';
import type { Recall } from '../memory/recall';
import { dependenciesIn } from '../trace/trace';
import { withMaskedName } from '../context';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Experiment } from './experiment';
import { OUTSIDE_TESTS, Reach } from './reach';
import { isFailure, isSmall } from './passes';
import { PlainTexts } from './plain-text';

/** How many faults a test has run and passed. `undefined` where it is not to be named, and absent where nothing is shown. */
type PassCounts = Map<TestName, number | undefined>;

export interface IdleSearch {
  isWanted(test: TestResult): boolean;
  /** The faults that the trials have had. */
  tried: Fault[];
  /** Makes all faults of some files. It is absent where `tried` are all that there are. */
  faultsIn?(files: string[]): Promise<Fault[]>;
  /** A test that runs more faults than this is not tried, and nothing is said of it. */
  most: number;
}

export async function findIdleIn(
  experiment: Experiment,
  recall: Recall,
  { isWanted, tried, faultsIn, most }: IdleSearch,
): Promise<IdleTest[]> {
  const idle: IdleTest[] = [];
  // Tests that load a build meet no switch in the source.
  if (experiment.build || experiment.hasSteps || experiment.tester.trace?.digests.includes('')) return idle;
  const { trace, tests } = experiment.tester;
  const outcomes = [...experiment.outcomes.values()];
  const killers = new Set(
    outcomes.flatMap((one) => (one.status === 'killed' ? one.killers.map(keyOfTest) : [])),
  );
  const isPlain = ({ file = '' }: TestResult) =>
    trace?.tests[file] && dependenciesIn(trace, [file]).every((one) => !one.isPartial && !one.isShared);
  const wanted = tests.filter((test) => test.status === 'passed' && isWanted(test) && isPlain(test));
  const known: PassCounts = new Map(
    wanted.filter((test) => killers.has(keyOfTest(test))).map((test) => [test, undefined]),
  );
  for (const test of wanted) if (recall.passesOf(test)) known.set(test, recall.passesOf(test)?.passes);
  const open = () => wanted.filter((test) => !known.has(test));

  // Most tests notice a fault that another has killed, and those files are compiled with their switches already.
  if (tried.length > 0 && faultsIn)
    for (const [test, count] of await countPasses(experiment, open(), inTurns(tried), most))
      if (count === undefined) known.set(test, count);
  const loaded =
    trace && open().length > 0 ? dependenciesIn(trace, unique(open().map(({ file = '' }) => file))) : [];
  const files = unique(loaded.flatMap(({ loads }) => loads.map((at) => trace?.files[at] ?? '')));
  const faults = !faultsIn || files.length === 0 ? tried : await faultsIn(files);
  const counted = await countPasses(experiment, open(), inTurns(faults), most);
  for (const [test, count] of counted) known.set(test, count);

  for (const test of wanted) {
    const faults = known.get(test);
    if (known.has(test) || !experiment.setting.budget.isOver) recall.keepPasses(test, faults);
    if (faults !== undefined) idle.push({ file: test.file ?? '', name: test.name, line: test.line, faults });
  }
  return idle;
}

/** What has killed another test is likeliest to fail this one, and an endless loop takes longest. */
function killedFirst(faults: Fault[], { outcomes }: Experiment): Fault[] {
  const rankOf = (fault: Fault) => ({ killed: 0, timeout: 2 })[String(outcomes.get(fault)?.status)] ?? 1;
  return faults.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** A test may have passed only by what the first pass has left behind. So it meets all removals in a fresh worker. */
async function passesAfresh(
  experiment: Experiment,
  lane: Lane,
  test: TestName,
  removals: Fault[],
): Promise<boolean> {
  const isWithin = ({ file, edits: [inner] }: Fault, outer: Fault) =>
    file === outer.file &&
    outer.edits.some(({ start, end }) => inner && start <= inner.start && inner.end <= end);
  const outermost = removals.filter(
    (one) => !removals.some((other) => other !== one && isWithin(one, other)),
  );
  if (outermost.length === 0) return true;
  const step = experiment.can('confirm') ? 'confirm' : 'restart';
  const selection = [test.file ?? ''];
  const files = new PlainTexts(experiment, step).withAll(outermost, selection);
  const options = { isFaulty: true, skipsTypes: true, limitMs: experiment.limitBeside(experiment.measureMs) };
  const { tests } = await experiment.run(lane, step, files, selection, options);
  return tests.some(({ name, status }) => name === test.name && status === 'passed');
}

/**
 * Runs each test alone with the faults that it reaches, up to its first failure. A failure needs no control here,
 * since it only ends the suspicion.
 */
async function countPasses(
  experiment: Experiment,
  tests: TestName[],
  faults: Fault[],
  most: number,
): Promise<PassCounts> {
  const passes: PassCounts = new Map();
  if (tests.length === 0) return passes;
  const reach = new Reach(experiment, faults);
  const switchable = killedFirst(faults, experiment).filter((fault) => reach.switchable.has(fault));

  /** Takes tests off the list for as long as one worker lasts. */
  async function visit(lane: Lane, file: string, pending: TestName[]): Promise<void> {
    const { worker, events } = await experiment.open(lane, [file], reach.switched);
    if (!worker) return void pending.splice(0);
    const { first } = worker;
    if (isFailure(first) || !reach.hasLoaded(file, events)) pending.splice(0);
    reach.note(events, () => [file]);
    const names = first.tests.map((test) => withMaskedName(experiment.tester.context, test).name);
    const runBy = (at: number) => switchable.filter((fault) => reach.testsIn(file, fault)?.has(at));

    const removals = new Map<TestName, Fault[]>();
    let isFit = true;
    /** The switches that a test has met, unless it has failed. */
    const runAlone = async (at: number, fault?: Fault): Promise<Set<string> | undefined> => {
      const limitMs = 2 * first.durationMs + 100;
      const request = { fault: fault && reach.numbers.get(fault), only: [at], limitMs };
      const pass = await worker.reload(request, experiment.limitBeside(limitMs));
      const met = new Set(valuesOf(experiment.undoPass(lane), 'reach'));
      isFit &&= typeof pass !== 'string' && isSmall(pass, first);
      return typeof pass === 'string' || isFailure(pass) ? undefined : met;
    };
    const isAmong = (met: Set<string>, fault: Fault) => met.has(String(reach.numbers.get(fault)));

    const count = async (test: TestName, at: number): Promise<void> => {
      // What runs while the file loads, or in a `beforeAll`, may be what the test checks.
      const own = new Set([...runBy(at), ...runBy(OUTSIDE_TESTS)]);
      if (own.size > most || first.tests[at]?.isMeantToFail) return void passes.set(test, undefined);
      for (const fault of own) {
        const met = await runAlone(at, fault);
        if (!met) return void passes.set(test, undefined);
        if (!isAmong(met, fault)) return;
      }
      // It may check what an earlier test has made or cached. Alone, it then fails or runs more code.
      const met = await runAlone(at);
      const isWhole = met && !switchable.some((fault) => isAmong(met, fault) && !own.has(fault));
      passes.set(test, isWhole ? own.size : undefined);
      if (isWhole) removals.set(test, [...own].filter(isRemoval));
    };

    for (let test; isFit && !experiment.setting.budget.isOver && (test = pending.shift());) {
      const at = names.indexOf(test.name);
      // Of two tests with one name, nobody could tell which is meant.
      if (at >= 0 && at === names.lastIndexOf(test.name)) await count(test, at);
    }
    await worker.close();
    lane.copy.reset();
    for (const [test, some] of removals)
      if (!(await passesAfresh(experiment, lane, test, some))) passes.set(test, undefined);
  }

  const byFile = () =>
    groupBy(
      tests.filter((test) => !passes.has(test)),
      ({ file = '' }) => file,
    );
  await experiment.withRoom([...byFile().keys()], () =>
    experiment.forEach([...byFile()], 'confirm', async ([file, pending], lane) => {
      while (pending.length > 0 && !experiment.setting.budget.isOver) await visit(lane, file, pending);
    }),
  );
  return passes;
}
