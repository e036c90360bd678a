import { isUnder, runtimeOf, unique } from '@codedecay/core';
import { hasRun, runnerOf, type SuiteContext } from '@codedecay/suites';
import { keyOfTest, type Fault, type Outcome, type TestName } from '../faults/fault';
import type { Recall } from '../memory/recall';
import { isRead, runsElsewhere } from '../trace/trace';
import { buildFinder, buildOf } from './builds';
import type { Experiment } from './experiment';
import { PlainTrials } from './plain';
import { Reach } from './reach';
import { Reloads } from './reload';
import { survey, usersOfAll } from './survey';
import { killBySwitches } from './switch-runs';
import { tryOnTypeTests } from './types';

export interface SuiteRequest {
  faults: Fault[];
  /** The check of the project that the faults are in. */
  owner: SuiteContext;
  recall: Recall;
  /** What the coverage of this suite's project, which all its suites make up, says about a fault's line. */
  isRun(fault: Fault): boolean | undefined;
  /** Whether any of those suites may load a file. */
  isLoadedByAny(file: string): boolean;
  /** Whether it is another project's suite, whose coverage shows that it runs nothing near a fault. */
  isFarFrom(fault: Fault): boolean;
  /** Only kills are wanted. Most of what reloads do not kill is not confirmed. */
  onlyKills?: boolean;
}

const CHECKPOINT_MS = 15_000;
const UNCONFIRMED: Outcome = { status: 'survived' };

/** Takes faults through the steps on one suite: memory, reload, confirm and restart. Tells how many were remembered. */
export async function tryInSuite(experiment: Experiment, request: SuiteRequest): Promise<number> {
  const { faults, recall, owner } = request;
  const { outcomes, setting, tester } = experiment;
  const buildsOf = tester.trace && buildFinder(tester.trace, owner.folder);
  for (const file of unique(faults.map((fault) => fault.file)))
    experiment.builds.set(file, buildsOf?.(file) ?? []);

  const isReloaded = new Set<Fault>();
  let remembered = 0;
  for (const fault of faults) {
    if (outcomes.get(fault) === UNCONFIRMED && outcomes.delete(fault)) isReloaded.add(fault);
    if (outcomes.has(fault)) continue;
    const known = recall.outcomeOf(fault, experiment.usersOf(fault.file));
    if (known?.status === 'undecided') isReloaded.add(fault);
    else if (known) outcomes.set(fault, known);
    remembered += Number(outcomes.has(fault));
  }
  const runs = ({ file }: Fault) => runnerOf(tester.suite).languages.includes(runtimeOf(file) ?? '');
  const fresh = faults.filter((fault) => !outcomes.has(fault));
  const hasTests = tester.tests.some(hasRun);
  for (const fault of fresh) {
    // With a trace, the switches say more exactly what runs.
    const isUnrun = tester.trace
      ? experiment.usersOf(fault.file)?.length === 0 ||
        (request.isFarFrom(fault) &&
          !experiment.builds.get(fault.file)?.length &&
          !isRead(tester.trace, fault.file))
      : !runs(fault) || (isUncovered(fault, request) && !(fault.switch && experiment.can('reload')));
    const isUnexplained = () => tester.trace && request.isRun(fault) && !request.isLoadedByAny(fault.file);
    if (isUnrun || !hasTests) outcomes.set(fault, { status: isUnexplained() ? 'unloaded' : 'no-coverage' });
  }

  const open = fresh.filter((fault) => !outcomes.has(fault));
  if (open.length > 0 && !setting.budget.isOver) {
    const checkpoint = () => keepFinal(experiment, open, recall);
    const timer = setInterval(checkpoint, CHECKPOINT_MS);
    try {
      const left = () => open.filter((fault) => !outcomes.has(fault));
      await experiment.withRoom(usersOfAll(experiment, open), () =>
        tryOpen(experiment, left(), isReloaded, request),
      );
    } finally {
      clearInterval(timer);
      if (tester.context.signal?.aborted) checkpoint();
    }
  }

  const isCut = setting.budget.isOver && fresh.some((fault) => !outcomes.has(fault));
  for (const fault of fresh) {
    const outcome = outcomes.get(fault);
    // A test may show itself as flaky after it has been credited with a kill.
    if (outcome?.status === 'killed' && !outcome.killers.some((test) => experiment.history.isSteady(test)))
      outcomes.set(fault, { status: 'undecided', doubt: 'unsteady' });
    const left = { status: 'undecided', doubt: 'budget', hasPassedReloads: isReloaded.has(fault) } as const;
    if (!outcome) outcomes.set(fault, isCut || !request.onlyKills ? left : UNCONFIRMED);
    recall.keep(fault, experiment.usersOf(fault.file), outcome ? (outcomes.get(fault) ?? left) : left, {
      isTraced: !experiment.untraced.has(fault),
      isCut,
    });
  }
  return remembered;
}

/** A switch can overrule this, since coverage takes a `case` for unrun where its condition never holds. */
function isUncovered(fault: Fault, request: SuiteRequest): boolean {
  return !fault.place && request.isRun(fault) === false;
}

/** Saves what no later step can take back, so that a run which is interrupted goes on from here. */
function keepFinal(experiment: Experiment, faults: Fault[], recall: Recall): void {
  const { outcomes, history, suspects, tester, builds } = experiment;
  const isSound = (test: TestName) => history.isSteady(test) && !suspects.has(keyOfTest(test));
  for (const fault of faults) {
    const outcome = outcomes.get(fault);
    const mayChange = tester.trace?.typeTests.length || builds.get(fault.file)?.length;
    if (outcome && (outcome.status === 'killed' ? outcome.killers.every(isSound) : !mayChange))
      recall.keep(fault, experiment.usersOf(fault.file), outcome, {
        isTraced: !experiment.untraced.has(fault),
        isCut: true,
      });
  }
  recall.save();
}

async function tryOpen(
  experiment: Experiment,
  faults: Fault[],
  isReloaded: Set<Fault>,
  request: SuiteRequest,
): Promise<void> {
  const { outcomes, builds, setting } = experiment;
  const isBuilt = ({ file }: Fault) => Boolean(builds.get(file)?.length);
  const [{ suite }, { folder, check }] = [experiment.tester, request.owner];
  const needsBuild = faults.some(isBuilt) && !(experiment.hasSteps && isUnder(folder.root, suite.cwd));
  experiment.begin(needsBuild ? buildOf(suite, folder, check.project) : undefined);
  const open = () => faults.filter((fault) => !outcomes.has(fault));

  const reach = new Reach(experiment, faults);
  // A kill in code that coverage says never ran counts only as plain text.
  const mayReload = (fault: Fault) =>
    reach.switchable.has(fault) &&
    !isReloaded.has(fault) &&
    !fault.isNoticedBy &&
    request.isRun(fault) !== false;
  const toTry = faults.filter(mayReload);
  const reloads = new Reloads(experiment, reach, { faults, toTry, onlyKills: request.onlyKills });
  if (reach.numbers.size > 0 && experiment.can('reload')) await reloads.run();
  if (reach.numbers.size > 0 && !experiment.can('reload') && open().length > 0)
    await survey(experiment, reach, open());
  for (const fault of open().filter(mayReload)) if (reloads.hasTried(fault)) isReloaded.add(fault);
  if (setting.budget.isOver) return;

  const { trace } = experiment.tester;
  // Where no switch can be heard, coverage says what runs.
  const isUnheard = (fault: Fault) =>
    reach.seenFor(fault).length === 0 &&
    (!trace || (runsElsewhere(trace, reach.judgesOf(fault)) && !isRead(trace, fault.file)));
  const isUnreached = (fault: Fault) =>
    reach.judgesOf(fault)?.length === 0 || (isUnheard(fault) && isUncovered(fault, request));
  for (const fault of open().filter(isUnreached)) outcomes.set(fault, { status: 'no-coverage' });
  if (experiment.isBuilt && !experiment.can('reload') && reach.isWhole)
    await killBySwitches(experiment, reach, open().filter(isBuilt).filter(mayReload));
  const hasFallen = (fault: Fault) =>
    reach.judgesOf(fault)?.some((file) => experiment.fallen.has(file)) ?? true;
  const wanted = () =>
    open().filter(
      (fault) =>
        reloads.needsConfirming(fault) ||
        !isReloaded.has(fault) ||
        hasFallen(fault) ||
        experiment.handedOn.has(fault),
    );
  await new PlainTrials(experiment, reach, 'confirm').run(wanted(), reloads);
  await new PlainTrials(experiment, reach, 'restart').run(wanted(), reloads);

  const isAlive = (fault: Fault) => ['survived', 'no-coverage'].includes(outcomes.get(fault)?.status ?? '');
  // The tests that load a build have not met the fault.
  if (needsBuild && !experiment.build)
    for (const fault of faults.filter(isBuilt).filter(isAlive))
      outcomes.set(fault, { status: 'unloaded', isBuilt: true });
  if (!request.onlyKills)
    await tryOnTypeTests(
      experiment,
      faults.filter((fault) => outcomes.get(fault)?.status === 'survived'),
    );
}
