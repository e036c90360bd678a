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
  testsOf,
  toRanges,
  unique,
  type Check,
  type Doubt,
  type Evidence,
  type Mutant,
} from '@codedecay/core';
import type { Assessment, Remark } from '@codedecay/core';
import { creditorFinder } from '../plan/owners';
import { misses } from './threshold';
import type { Facts } from './facts';

const NOTHING_KILLED =
  'No mutant at all was killed, so the tests may not be loading the mutated code, but a built copy of it, as an import by package name does.';

export const DOUBTS: Record<Doubt, string> = {
  budget: 'the time was over. The next run goes on from here.',
  unsteady: 'the only tests that fail on it also fail with nothing changed.',
  build: 'tests run that code in a build or an installed copy, which a trial does not change.',
};

export function assessMutants(check: Check, evidence: Evidence, all: Mutant[], facts: Facts): Assessment {
  const { minScore, slack } = check.thresholds;
  // We ask a tool only for mutants about the change, and those may start on a line above it. In a
  // report on everything, a mutant that merely spans the change, such as a whole function body, is old.
  const touchesScope = ({ file, line, endLine = line }: Mutant) =>
    linesOf([line, check.focused ? endLine : line]).some((one) => facts.hasChanged(file, one)) &&
    !facts.isExcluded(file);
  const inScope = all.filter((mutant) => touchesScope(mutant) && facts.judges(check, mutant.file));
  const isExcused = (mutant: Mutant) =>
    isAlive(mutant) && facts.isAccepted(mutantFinding(mutant, false, false));
  const tried = inScope.filter((mutant) => isTried(mutant) && !isExcused(mutant));
  const doubts = doubtFindings(inScope);
  if (tried.length === 0) {
    if (inScope.some(isExcused))
      return { kind: 'plain', summary: 'Every survivor is accepted.', findings: doubts };
    const none =
      facts.scope.kind === 'changed' ? 'There is nothing to mutate in this change.' : 'No mutant was tried.';
    const skipped = doubts.length > 0 ? 'No mutant got a result.' : none;
    return { kind: 'plain', summary: skipped, findings: doubts, skipped };
  }

  const below = [...groupBy(tried, ({ file }) => facts.scope.projectOf(file))]
    .map(([project, own]) => ({ project, noticed: own.filter(isKilled).length, all: own.length }))
    .filter(({ noticed, all }) => misses(noticed, all, minScore ?? 100, slack));
  const failing = new Set(below.map(({ project }) => project));
  const missed = below.map(
    ({ project, noticed, all }) =>
      `In ${project}, tests notice ${noticed} of ${plural(all, 'planted fault')} (${percentOf(noticed, all)}%), and must notice ${minScore ?? 100}%.`,
  );
  const isUnreached = ({ file, line, status }: Mutant) => {
    const coverage = tried.some((one) => one.file === file && one.line === line && isKilled(one))
      ? undefined
      : facts.merged.get(file);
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
  const score = percentOf(killed, tried.length);
  const isSuspect =
    !all.some(isKilled) && alive.some((mutant) => !isUnreached(mutant) && !mutant.confirmedIn);
  const needed =
    failing.size === 0
      ? ''
      : `; ${[...failing].join(', ')} must have ${minScore === undefined ? 'all' : `${minScore}%`}`;
  const summary = `${isSuspect ? `${NOTHING_KILLED} ` : ''}Tests kill ${killed} of ${plural(tried.length, 'mutant')} (${score}%)${needed}.`;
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
    findings,
    reports,
    inScope: inScope.length,
    killed,
    alive: remarks,
  };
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

function doubtFindings(mutants: Mutant[]): Remark[] {
  const groups = groupBy(mutants, ({ file, doubt }) => doubt && `${doubt} ${file}`);
  return [...groups.values()].flatMap((same) => {
    const [{ file, doubt }] = same as [Mutant];
    const line = Math.min(...same.map((mutant) => mutant.line));
    const message = doubt && `There is no result for ${mutantsOn(same)}: ${DOUBTS[doubt]}`;
    return message
      ? { rule: 'undecided', severity: 'low', failing: false, message, file, line, identity: doubt }
      : [];
  });
}

function mutantsOn(mutants: { line?: number }[]): string {
  const lines = unique(mutants.map(({ line = 1 }) => line));
  const ranges = listSome(toRanges(lines).map(formatRange), 10);
  return `${plural(mutants.length, 'mutant')} on ${lines.length > 1 ? 'lines' : 'line'} ${ranges}`;
}
