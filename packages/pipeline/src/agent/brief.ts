import { isUnder, keepStart, type Report, type Status } from '@codedecay/core';
import {
  adviceOf,
  describeFault,
  diffLinesOf,
  faultsOf,
  gapsOf,
  missedThresholdsOf,
  placeOf,
  tallyOf,
  verdictOf,
} from '@codedecay/report';

const MOST_BYTES = 8000;
const MOST_FAULTS = 3;
const LONGEST_TEXT = 300;

export interface BriefGap {
  id: string;
  failing: boolean;
  place: string;
  message: string;
  advice?: string;
  /** Its lines, each after its number. */
  source?: string[];
  /** The first faults, each as the lines of a small diff. */
  diffs?: string[];
  /** More faults that no test notices. */
  also?: string[];
}

/** A report in a few kB, for an agent's context: gaps first, and nothing that a tool printed. */
export interface Brief {
  gaps: BriefGap[];
  /** How many did not fit. They come once these are closed. */
  more_gaps: number;
  status: Status;
  summary: string;
}

export function briefOf(report: Report, paths: string[] = []): Brief {
  const all = gapsOf(report)
    .filter(({ trusted }) => trusted)
    // A failure that no new test mends, such as a test that fails, concerns every path.
    .filter(
      ({ file = '', sourceDigest, failing }) =>
        (failing && !sourceDigest) || paths.length === 0 || paths.some((path) => isUnder(path, file)),
    )
    .map((gap): BriefGap => {
      const also = faultsOf(gap)
        .others.slice(0, MOST_FAULTS)
        .map((fault) => describeFault(fault, gap));
      const diffs = gap.faults
        .slice(0, 1 + MOST_FAULTS)
        .flatMap(({ diff }) => (diff ? keepStart(diffLinesOf(diff).join('\n'), LONGEST_TEXT) : []));
      const { id, failing, message } = gap;
      const advice = adviceOf(gap) || (failing ? `Rerun: ${gap.rerun}` : undefined);
      return {
        id,
        failing,
        place: placeOf(gap) || gap.project,
        message: keepStart(message, LONGEST_TEXT),
        advice,
        source: gap.excerpt?.map((text, at) => `${(gap.line ?? 1) + at} | ${keepStart(text, LONGEST_TEXT)}`),
        diffs: diffs.length > 0 ? diffs : undefined,
        also: also.length > 0 ? also : undefined,
      };
    });
  let room = MOST_BYTES;
  const gaps = all.filter((gap, at) => (room -= JSON.stringify(gap).length) >= 0 || at === 0);
  const summary = [
    `${verdictOf(report)} (${tallyOf(report)}).`,
    ...missedThresholdsOf(report).slice(0, 3),
  ].join(' ');
  return { gaps, more_gaps: all.length - gaps.length, status: report.summary.status, summary };
}
