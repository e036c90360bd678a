import {
  groupBy,
  languageOf,
  linesThat,
  listSome,
  percentOf,
  plural,
  sum,
  toRanges,
  unique,
} from '@codedecay/core';
import type { Assessment, Check, CoverageTally, Evidence, Remark } from '@codedecay/core';
import { misses, shortfallOf } from './threshold';
import { hasBroken } from './credit';
import type { Facts } from './facts';
import { quote } from './gaps/fault-words';

interface FileTally extends Pick<CoverageTally, 'file' | 'measured' | 'uncovered'> {
  /** Whether a finding may run across a line that is not itself uncovered. */
  bridges?: (line: number) => boolean;
}

export function assessCoverage(check: Check, evidence: Evidence, facts: Facts): Assessment | undefined {
  const { coverage, reports = [] } = evidence;
  if (!coverage && (check.evidenceKind !== 'coverage' || evidence.failure)) return undefined;
  const tallies = tally(check, evidence, facts)
    .map((own) => withoutAccepted(own, facts))
    .filter(({ measured }) => measured > 0);
  // A project without tests still has its thresholds, for the lines that other projects' tests measure.
  if (!coverage && tallies.length === 0) return undefined;

  const { thresholds } = check;
  const needed = thresholds.failOn === 'uncovered' ? 100 : (thresholds.minPercent ?? 0);
  const below = [...groupBy(tallies, ({ file }) => facts.scope.projectOf(file))].filter(([, files]) =>
    misses(coveredIn(files), measuredIn(files), needed, thresholds.slack),
  );
  const failing = below.map(([project]) => project);
  const fails = (file: string) => failing.includes(facts.scope.projectOf(file));

  const partial = facts.filesOf(check).flatMap(({ change: { file }, lines }) =>
    lines
      .filter(({ untaken }) => untaken)
      .map(({ line, untaken, ran }): Remark => ({
        rule: 'partial',
        severity: !ran && fails(file) ? 'high' : 'medium',
        failing: !ran && fails(file),
        isCreditable: true,
        message: `This line ran, but no test runs its part ${quote(untaken ?? '')}.`,
        file,
        line,
        unrun: [line],
      })),
  );
  const isWhole = (file: string, line: number) =>
    !partial.some((one) => one.file === file && one.line === line);
  const unrun = tallies.flatMap(({ file, uncovered, bridges }) => {
    const whole = uncovered.filter((line) => isWhole(file, line));
    // A finding belongs to one gap, and each function that is never called is a gap of its own.
    const byFunction = groupBy(whole, (line) => facts.layoutOf(file).deadPartAt(line));
    return [...byFunction.values()].flatMap((lines) =>
      toRanges(lines, bridges).map(([line, endLine]): Remark => ({
        rule: 'uncovered',
        severity: fails(file) ? 'high' : 'medium',
        failing: fails(file),
        isCreditable: true,
        message: `${facts.noTestFor(check)} runs ${line === endLine ? 'this line' : `lines ${line}-${endLine}`}.`,
        file,
        line,
        endLine,
        unrun: lines.filter((one) => line <= one && one <= endLine),
      })),
    );
  });
  const files = tallies.map(({ bridges, ...own }) => ({
    ...own,
    isBelow: fails(own.file),
    reports: coverage?.files[own.file]?.reports ?? [],
  }));
  const summary = hasBroken(evidence) ? '' : summarize(check, tallies, failing, facts);
  const missed = below.map(
    ([project, own]) =>
      `In ${project}, tests run ${coveredIn(own)} of ${countLines(own, facts)} (${percentOf(coveredIn(own), measuredIn(own))}%), and must run ${needed}%.`,
  );
  const shortfalls = Object.fromEntries(
    below.map(([project, own]) => [
      project,
      shortfallOf(coveredIn(own), measuredIn(own), needed, thresholds.slack),
    ]),
  );
  return {
    kind: 'coverage',
    summary,
    missed,
    shortfalls,
    findings: [...unrun, ...partial],
    thresholds,
    reports,
    files,
  };
}

function withoutAccepted(tally: FileTally, { isAccepted }: Facts): FileTally {
  const uncovered = tally.uncovered.filter(
    (line) => !isAccepted({ rule: 'uncovered', file: tally.file, line }),
  );
  return { ...tally, uncovered, measured: tally.measured - (tally.uncovered.length - uncovered.length) };
}

function countLines(tallies: FileTally[], { scope }: Facts): string {
  return plural(measuredIn(tallies), scope.kind === 'changed' ? 'changed line' : 'line');
}

/** A change is counted in its lines of code, and everything in the tool's own lines. */
function tally(check: Check, evidence: Evidence, facts: Facts): FileTally[] {
  const { scope, merged, credit } = facts;
  const changed = facts.filesOf(check).map(({ change, outline, lines }) => ({
    file: change.file,
    measured: lines.filter(({ ran }) => ran !== undefined).length,
    uncovered: lines.filter(({ ran }) => ran === false).map(({ line }) => line),
    bridges: (line: number) => !outline.code.has(line),
  }));
  if (scope.kind === 'changed') return changed;

  const isSource = (file: string) =>
    scope.kindOf(file) === 'source' || (scope.kindOf(file) === 'other' && !languageOf(file));
  const isInDoubt = (file: string) => hasBroken(evidence) || credit.hasBroken(scope.projectOf(file));
  const measured = new Set([...Object.keys(evidence.coverage?.files ?? {}), ...facts.creditedFilesOf(check)]);
  const whole = [...measured]
    .filter((file) => facts.judges(check, file) && isSource(file) && !facts.isExcluded(file))
    .map((file) => {
      const table = merged.get(file)?.lines ?? '';
      const uncovered = isInDoubt(file) ? [] : linesThat(table, false);
      return { file, uncovered, measured: uncovered.length + linesThat(table, true).length };
    });
  return [...whole, ...changed.filter(({ file }) => !measured.has(file))];
}

const measuredIn = (files: FileTally[]) => sum(files, ({ measured }) => measured);
const coveredIn = (files: FileTally[]) => measuredIn(files) - sum(files, ({ uncovered }) => uncovered.length);

function summarize(check: Check, tallies: FileTally[], failing: string[], facts: Facts): string {
  const [measured, covered] = [measuredIn(tallies), coveredIn(tallies)];
  if (measured === 0) return 'No measured source line is in scope, so no threshold is judged.';
  const creditors = facts
    .filesOf(check)
    .flatMap((file) => file.lines.flatMap(({ creditedTo }) => creditedTo ?? []));
  const credited =
    creditors.length > 0 ? `, ${creditors.length} through the tests of ${listSome(unique(creditors))}` : '';
  const share = `Tests run ${covered} of ${countLines(tallies, facts)} (${percentOf(covered, measured)}%)${credited}`;
  if (failing.length === 0) return `${share}.`;
  const { failOn, minPercent } = check.thresholds;
  return `${share}; ${failing.join(', ')} must have ${failOn === 'uncovered' ? 'all' : `${minPercent}%`}.`;
}
