import { groupBy, languageOf, linesThat, percentOf, plural, sum, toRanges, unique } from '@codedecay/core';
import type { Check, Coverage, Evidence } from '@codedecay/core';
import { isBelow, type Assessment, type Draft, type ItemDraft } from './assessment';
import type { Facts } from './facts';

interface FileTally {
  file: string;
  measured: number;
  uncovered: number[];
  /** Whether a finding may run across a line that is not itself uncovered. */
  bridges?: (line: number) => boolean;
}

export function assessCoverage(
  check: Check,
  evidence: Evidence,
  coverage: Coverage,
  facts: Facts,
): Assessment {
  const { failOn = 'none', minPercent } = check.thresholds;
  const tallies = tally(check, coverage, facts).filter(
    ({ file, measured }) => measured > 0 && facts.judges(check, file),
  );
  const byProject = groupBy(tallies, ({ file }) => facts.scope.projectOf(file));
  const failing = new Set(
    [...byProject].flatMap(([project, files]) => {
      const { coveredLines, measuredLines } = totals(files);
      return isBelow(coveredLines, measuredLines, failOn === 'uncovered' ? 100 : (minPercent ?? 0))
        ? [project]
        : [];
    }),
  );
  const fails = (file: string) => failing.has(facts.scope.projectOf(file));
  const gaps = tallies.filter(({ uncovered }) => uncovered.length > 0);

  const findings = gaps.flatMap(({ file, uncovered, bridges }) =>
    toRanges(uncovered, bridges).map(([line, endLine]): Draft => ({
      rule: 'uncovered',
      severity: fails(file) ? 'high' : 'medium',
      failing: fails(file),
      message: line === endLine ? 'No test runs this line.' : `No test runs lines ${line}-${endLine}.`,
      file,
      line,
      endLine,
    })),
  );

  const summary = summarize(check, tallies, [...failing], facts);
  const sources = (evidence.reports ?? []).map(({ kind, path }) => ({ kind, path }));
  const overall: ItemDraft = {
    severity: failing.size > 0 ? 'high' : gaps.length > 0 ? 'medium' : 'info',
    summary,
    metadata: { sources, failOn, minPercent, files: tallies.length, ...totals(tallies) },
  };
  const perFile = gaps.map((entry): ItemDraft => {
    const own = (coverage.files[entry.file]?.reports ?? []).flatMap((position) => sources[position] ?? []);
    const sourcePaths = own.flatMap(({ path }) => path ?? []);
    return {
      severity: fails(entry.file) ? 'high' : 'medium',
      summary: `No test runs ${plural(entry.uncovered.length, 'line')} of ${entry.file}.`,
      file: entry.file,
      line: entry.uncovered[0],
      artifactPath: sourcePaths[0],
      metadata: {
        ...totals([entry]),
        firstUncoveredLines: entry.uncovered.slice(0, 10),
        lines: entry.uncovered,
        sourceKinds: unique(own.map(({ kind }) => kind)),
        sourcePaths,
      },
    };
  });
  return { summary, findings, items: [overall, ...perFile] };
}

/** A change is counted in its lines of code, and everything in the tool's own lines. */
function tally(check: Check, coverage: Coverage, { scope, filesOf, merged }: Facts): FileTally[] {
  const changed = filesOf(check).map(({ change, outline, lines }) => ({
    file: change.file,
    measured: lines.filter(({ ran }) => ran !== undefined).length,
    uncovered: lines.filter(({ ran }) => ran === false).map(({ line }) => line),
    bridges: (line: number) => !outline.code.has(line),
  }));
  if (scope.kind === 'changed') return changed;

  const isSource = (file: string) =>
    scope.kindOf(file) === 'source' || (scope.kindOf(file) === 'other' && !languageOf(file));
  const whole = Object.keys(coverage.files)
    .filter(isSource)
    .map((file) => {
      const table = merged.get(file)?.lines ?? '';
      const uncovered = linesThat(table, false);
      return { file, uncovered, measured: uncovered.length + linesThat(table, true).length };
    });
  return [...whole, ...changed.filter(({ file }) => !coverage.files[file])];
}

function totals(files: FileTally[]) {
  const [measuredLines, uncoveredLines] = [
    sum(files, ({ measured }) => measured),
    sum(files, ({ uncovered }) => uncovered.length),
  ];
  return { measuredLines, coveredLines: measuredLines - uncoveredLines, uncoveredLines };
}

function summarize({ thresholds }: Check, tallies: FileTally[], failing: string[], { scope }: Facts): string {
  const { measuredLines, coveredLines } = totals(tallies);
  if (measuredLines === 0) return 'No measured source line is in scope, so no threshold is judged.';
  const lines = plural(measuredLines, scope.kind === 'changed' ? 'changed line' : 'line');
  const share = `Tests run ${coveredLines} of ${lines} (${percentOf(coveredLines, measuredLines)}%)`;
  if (failing.length === 0) return `${share}.`;
  const needed = thresholds.failOn === 'uncovered' ? 'all' : `${thresholds.minPercent}%`;
  return `${share}; ${failing.join(', ')} must have ${needed}.`;
}
