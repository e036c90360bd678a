import {
  formatRange,
  groupBy,
  isAlive,
  isKilled,
  isTried,
  lineRan,
  linesOf,
  listSome,
  percentOf,
  plural,
  shellCommand,
  testsOf,
  toRanges,
  unique,
  type Check,
  type Doubt,
  type Evidence,
  type Mutant,
} from '@codedecay/core';
import type { Assessment, Remark } from '@codedecay/core';
import { misses, shortfallOf } from './threshold';
import { creditorFinder } from '../plan/owners';
import type { Facts } from './facts';
import { quote } from './gaps/fault-words';

const NOTHING_KILLED =
  'No mutant at all was killed, so the tests may not be loading the mutated code, but a built copy of it, as an import by package name does.';

const DOUBTS: Record<Doubt, string> = {
  budget: 'the time was over. The next run goes on from here; to finish in one, raise budgetMs or timeoutMs.',
  unsteady: 'the tests that fail on it also fail with no fault in a copy of the workspace. Mend those tests.',
  build:
    'tests run that code in a build, which a trial cannot make anew. Give its project a "build" script, or have the tests load the source.',
  unloaded:
    'coverage shows that tests run that code, but they do not load this file. They may load an installed or bundled copy of it. Have them load the source.',
  untried:
    'tests run that code which are no suite that CodeDecay can start. Give their project a test script, or set gate.credit: own.',
  refused:
    "it tried to change something outside the trial's copy, and a test failed when that was refused. Have the test replace that call.",
};

export function causeOf(doubt: Doubt, { refusal }: Pick<Mutant, 'refusal'>): string {
  return refusal ? `${DOUBTS[doubt]} Refused: ${quote(refusal)}.` : DOUBTS[doubt];
}

export function mutantsInScope(check: Check, all: Mutant[], facts: Facts): Mutant[] {
  // We ask a tool only for mutants about the change, and those may start on a line above it. In a
  // report on everything, a mutant that merely spans the change, such as a whole function body, is old.
  const touchesScope = ({ file, line, endLine = line }: Mutant) =>
    linesOf([line, check.focused ? endLine : line]).some((one) => facts.hasChanged(file, one)) &&
    !facts.isExcluded(file);
  return all.filter((mutant) => touchesScope(mutant) && facts.judges(check, mutant.file));
}

export function isExcusedMutant(mutant: Mutant, { isAccepted }: Facts): boolean {
  return (
    !isKilled(mutant) && isAccepted(mutant.doubt ? doubtItem(mutant) : mutantFinding(mutant, false, false))
  );
}

export function assessMutants(check: Check, evidence: Evidence, all: Mutant[], facts: Facts): Assessment {
  const { minScore, slack } = check.thresholds;
  const inScope = mutantsInScope(check, all, facts);
  const isExcused = (mutant: Mutant) => isExcusedMutant(mutant, facts);
  const tried = inScope.filter((mutant) => isTried(mutant) && !isExcused(mutant));
  const open = inScope.filter((mutant) => mutant.doubt && !isExcused(mutant));
  const counted = facts.plan.config.gate.undecided === 'warn' ? tried : [...tried, ...open];

  const scores = [...groupBy(counted, ({ file }) => facts.scope.projectOf(file))].map(([project, own]) => {
    const [noticed, unknown, all] = [
      own.filter(isKilled).length,
      own.filter(({ doubt }) => doubt).length,
      own.length,
    ];
    const isMissed = (good: number) => misses(good, all, minScore ?? 100, slack);
    return {
      project,
      noticed,
      unknown,
      all,
      isBelow: isMissed(noticed + unknown),
      mayBeBelow: isMissed(noticed),
    };
  });
  const failing = new Set(scores.filter(({ isBelow }) => isBelow).map(({ project }) => project));
  const unsure = scores.filter(({ isBelow, mayBeBelow }) => mayBeBelow && !isBelow);
  const isInTheWay = ({ file }: Mutant) =>
    unsure.some(({ project }) => project === facts.scope.projectOf(file));
  const doubts = doubtFindings(open, isInTheWay);
  const missed = scores
    .filter(({ mayBeBelow }) => mayBeBelow)
    .map(
      ({ project, noticed, unknown, all }) =>
        `In ${project}, tests notice ${describeScore(noticed, unknown, all, 'mutant')}, and must notice ${minScore ?? 100}%.`,
    );
  const lacking = unsure.length > 0 ? lackOfResults(open.filter(isInTheWay)) : undefined;
  if (tried.length === 0 && !lacking) {
    if (inScope.some(isExcused))
      return { kind: 'plain', summary: 'Every survivor is accepted.', findings: doubts };
    const none =
      facts.scope.kind === 'changed' ? 'There is nothing to mutate in this change.' : 'No mutant was tried.';
    const skipped = `${doubts.length > 0 ? 'No mutant got a result.' : none}${describeLeftOut(inScope)}`;
    return { kind: 'plain', summary: skipped, findings: doubts, skipped };
  }

  const killedAt = new Set(tried.filter(isKilled).map(({ file, line }) => `${line}:${file}`));
  const isUnreached = ({ file, line, status }: Mutant) => {
    const coverage = killedAt.has(`${line}:${file}`) ? undefined : facts.merged.get(file);
    return (
      status === 'no-coverage' ||
      (coverage !== undefined && lineRan(coverage.refined ?? coverage.lines, line) === false)
    );
  };
  const alive = tried.filter(isAlive);
  const creditors = creditorFinder(facts.plan.checks)(check.project).map(({ project }) => project);
  const remarks = alive.map((mutant): Remark => {
    const { file, confirmedIn } = mutant;
    // Another project's coverage may yet show that its tests run the line in a build.
    const isCreditable = confirmedIn
      ? creditors.some((one) => !confirmedIn.includes(one))
      : isUnreached(mutant);
    return {
      ...mutantFinding(mutant, isUnreached(mutant), failing.has(facts.scope.projectOf(file))),
      isCreditable,
    };
  });

  const killed = tried.length - alive.length;
  const isSuspect =
    !all.some(isKilled) && alive.some((mutant) => !isUnreached(mutant) && !mutant.confirmedIn);
  const needed =
    missed.length === 0
      ? ''
      : `; ${scores
          .filter(({ mayBeBelow }) => mayBeBelow)
          .map(({ project }) => project)
          .join(', ')} must have ${minScore === undefined ? 'all' : `${minScore}%`}`;
  const summary = `${isSuspect ? `${NOTHING_KILLED} ` : ''}Tests kill ${describeScore(killed, open.length, tried.length + open.length, 'mutant')}${needed}.${describeLeftOut(inScope)}`;
  const suspicion: Remark = {
    rule: 'nothing-killed',
    isBinding: true,
    severity: 'high',
    failing: failing.size > 0,
    message: NOTHING_KILLED,
  };
  const findings = [...(isSuspect ? [suspicion] : []), ...withUnreachedJoined(remarks), ...doubts];
  const reports = evidence.reports ?? [];
  return {
    kind: 'mutation',
    summary,
    missed,
    shortfalls: Object.fromEntries(
      scores.map(({ project, noticed, all }) => [project, shortfallOf(noticed, all, minScore ?? 100, slack)]),
    ),
    lacking,
    findings,
    reports,
    inScope: inScope.filter(({ leftOut }) => !leftOut).length,
    killed,
    alive: remarks,
  };
}

function describeLeftOut(mutants: Mutant[]): string {
  const counts = [...groupBy(mutants, ({ leftOut }) => leftOut)].flatMap(([rule, { length }]) =>
    rule ? `${length} (${rule})` : [],
  );
  return counts.length > 0 ? ` Mutants left out: ${counts.join(', ')}.` : '';
}

export function describeMutant({ mutator, description }: Mutant): string {
  return description ? `${mutator}: ${description}` : mutator;
}

function mutantFinding(mutant: Mutant, isUnreached: boolean, failing: boolean): Remark {
  const { file, line, column, mutator, replacement, diff } = mutant;
  return {
    rule: isUnreached ? 'unreached-mutant' : 'surviving-mutant',
    severity: failing ? 'high' : 'medium',
    failing,
    message: isUnreached
      ? `No test reaches this mutant (${describeMutant(mutant)}).`
      : `No test notices this mutant (${describeMutant(mutant)}).`,
    file,
    line,
    column,
    diff,
    tests: testsOf(mutant),
    identity: `${mutator} ${replacement ?? mutant.description}`,
    fault: mutant,
    about: { mutant },
  };
}

/** A mutant that no test reaches repeats what coverage says, so a file's are one finding. */
function withUnreachedJoined(remarks: Remark[]): Remark[] {
  const isUnreached = ({ rule }: Remark) => rule === 'unreached-mutant';
  const joined = [...groupBy(remarks.filter(isUnreached), ({ file }) => file).values()].flatMap((same) => {
    const message = `No test reaches ${mutantsOn(same)}.`;
    return same.slice(0, 1).map(({ rule, severity, failing, file }) => ({
      rule,
      severity,
      failing,
      isCreditable: same.some(({ isCreditable }) => isCreditable),
      file,
      line: Math.min(...same.map(({ line = 1 }) => line)),
      message,
      parts: same,
    }));
  });
  return [...remarks.filter((remark) => !isUnreached(remark)), ...joined];
}

/** A score is a range for as long as some faults have no result. */
function describeScore(noticed: number, unknown: number, all: number, noun: string): string {
  const [least, most] = [percentOf(noticed, all), percentOf(noticed + unknown, all)];
  const share = unknown > 0 ? `${unknown} with no result, so between ${least}% and ${most}%` : `${least}%`;
  return `${noticed} of ${plural(all, noun)} (${share})`;
}

/** What a check ends as where only these faults stand between it and its threshold. */
export function lackOfResults(open: Mutant[]): Assessment['lacking'] {
  return open.some(({ doubt }) => doubt === 'budget')
    ? { status: 'timed_out', mode: 'timeout' }
    : { status: 'error', mode: 'no-evidence' };
}

/** The way out for a fault that no trial can decide. */
export function acceptAdvice({ file, line, doubt }: Mutant): string {
  return doubt === 'budget'
    ? ''
    : ` To do without a result, run: ${shellCommand(['codedecay', 'accept', `${file}:${line}`, '--reason', 'why'])}`;
}

function doubtItem({ file, line, column, mutator, replacement }: Mutant): Remark {
  return {
    rule: 'undecided',
    severity: 'low',
    failing: false,
    message: '',
    file,
    line,
    column,
    identity: `${mutator} ${replacement}`,
  };
}

function doubtFindings(mutants: Mutant[], isInTheWay: (mutant: Mutant) => boolean): Remark[] {
  return [...groupBy(mutants, ({ file, doubt }) => `${doubt} ${file}`).values()].map((same) => {
    const [first] = same.toSorted((a, b) => a.line - b.line) as [Mutant & { doubt: Doubt }];
    const { file, line, doubt } = first;
    const failing = isInTheWay(first);
    return {
      ...{ rule: 'undecided', severity: failing ? 'high' : 'low', failing, file, line, identity: doubt },
      endLine: Math.max(...same.map((mutant) => mutant.line)),
      message: `There is no result for ${mutantsOn(same)}: ${causeOf(doubt, first)}${failing ? acceptAdvice(first) : ''}`,
      parts: same.map(doubtItem),
    };
  });
}

function mutantsOn(mutants: { line?: number }[]): string {
  const lines = unique(mutants.map(({ line = 1 }) => line));
  const ranges = listSome(toRanges(lines).map(formatRange), 10);
  return `${plural(mutants.length, 'mutant')} on ${lines.length > 1 ? 'lines' : 'line'} ${ranges}`;
}
