import {
  didRun,
  firstLine,
  keepStart,
  outlineOf,
  readOwnText,
  sha256,
  unique,
  untakenArms,
  type Gap,
  type TestResult,
} from '@codedecay/core';
import { describeFault } from '@codedecay/report';
import { hasFailed, hasRun, type SuiteResult } from '@codedecay/suites';
import type { Bench, Candidate, Control } from './bench';
import { breaksOn } from './breaks';

/** How many faults are tried in code that had no test at all. The next run of the gate tries them all. */
const SAMPLE = 4;

export interface Proof {
  isClosed: boolean;
  /** Why it is not. */
  reasons: string[];
  /** The tests that fail when the gap's code is wrong. */
  tests: string[];
}

const open = (...reasons: string[]): Proof => ({ isClosed: false, reasons, tests: [] });

/** Why a run with nothing planted shows nothing, if it does not. */
export function whyNotGreen({ tests, failure }: SuiteResult): string | undefined {
  const failed = tests?.find((test) => hasFailed(test) || test.status === 'flaky');
  if (failed)
    return `"${failed.name}" fails on today's code: ${keepStart(firstLine(failed.message ?? '') || 'it gave no message', 300)}`;
  if (failure) return `The tests fail on today's code: ${failure.message}`;
  return tests && !tests.some(hasRun)
    ? 'No test in it runs. Check its name, and that nothing skips it.'
    : undefined;
}

/**
 * Whether some tests close a gap. `control` is their run on today's code, with coverage where the gap has
 * lines that no test ran.
 */
export async function prove(gap: Gap, bench: Bench, candidate: Candidate, control: Control): Promise<Proof> {
  const { file = '', unrun } = gap;
  const text = readOwnText(bench.workspace.folder.path(file)) ?? '';
  if (sha256(text) !== gap.sourceDigest)
    return open(`${file} has changed since the latest report. Run the checks again.`);

  const lines = unrun && linesNowRun(gap, text, control);
  if (lines?.length === 0)
    return open(
      gap.rule === 'partial' ? 'That part of the line still does not run.' : 'No test runs those lines yet.',
    );
  const known = gap.faults.filter(
    ({ edits, line = 0, isUnreached }) => edits && (!isUnreached || !lines || lines.includes(line)),
  );
  const isSample = lines !== undefined || known.length === 0;
  const broken =
    known.length > 0 ? [] : breaksOn(file, text, lines ?? unique(gap.faults.map(({ line = 0 }) => line)));
  const faults = isSample ? [...known, ...broken].slice(0, SAMPLE) : known;

  // On a line that ran before, the old tests may notice a break of ours.
  const oldNames = bench.report.toolAdapters.flatMap(({ tests = [] }) => tests.map(({ name }) => name));
  const planted = faults.map((given) => {
    const counts = (name: string) =>
      gap.rule === 'uncovered' || known.includes(given) || !oldNames.includes(name);
    const isNoticedBy = known.includes(given)
      ? undefined
      : ({ name, status }: TestResult) => status !== 'failed' || counts(name);
    return { given, file, line: given.line ?? 1, edits: given.edits ?? [], isNoticedBy };
  });
  const decisions = await bench.decide(candidate, control, planted);
  const having = (...statuses: string[]) =>
    planted.filter((fault) => statuses.includes(decisions.get(fault)?.status ?? ''));
  // A crash or a hang of our own making shows nothing about a test that asserts nothing.
  const noticed = having('killed', ...(isSample ? [] : ['timeout'])).map(
    (fault) => decisions.get(fault)?.killedBy ?? [],
  );
  const missed = having('survived', 'no-coverage', 'undecided').map(({ given }) => given);

  const isClosed = isSample ? noticed.length > 0 && noticed.length >= missed.length : missed.length === 0;
  if (isClosed) return { isClosed, reasons: [], tests: unique(noticed.flat()) };
  return missed.length > 0
    ? open(...missed.map((fault) => describeFault(fault, gap)))
    : open('Those lines run now, but CodeDecay found no way to break them that a test could notice.');
}

function linesNowRun(
  { file = '', unrun = [], rule }: Gap,
  text: string,
  { coverage }: SuiteResult,
): number[] {
  const [own, outline] = [coverage?.files[file] ?? coverage?.credited?.[file], outlineOf(file, text)];
  return unrun.filter(
    (line) =>
      own &&
      didRun(own, outline, line) &&
      (rule !== 'partial' || untakenArms(own, outline, line).length === 0),
  );
}
