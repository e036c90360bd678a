import { plural, sum, type Check, type Evidence, type Headway } from '@codedecay/core';
import { fitted, formatDuration, oneLine, STATUS_WORDS } from './wording';

const BEAT_MS = { terminal: 250, log: 15_000 };

interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

type Sized = Pick<Check, 'id'> & { auditedLines?: number };

/**
 * How long an audit has left, if its other lines take as long as those so far. A running check counts as half
 * done, and one that came from a cache not at all.
 */
export function msLeftOf(
  checks: Sized[],
  begun: Set<string>,
  ended: Set<string>,
  ms: number,
): number | undefined {
  const linesOf = (hasBegun: boolean, hasEnded: boolean) =>
    sum(checks, ({ id, auditedLines = 0 }) =>
      begun.has(id) === hasBegun && ended.has(id) === hasEnded ? auditedLines : 0,
    );
  const [done, running, waiting] = [linesOf(true, true), linesOf(true, false), linesOf(false, false)];
  // The last checks tell their own time better.
  return done > 0 && waiting > 0 ? (ms * (waiting + running / 2)) / (done + running / 2) : undefined;
}

/** One line that says how far a run is. A terminal has it rewritten, and a log gets it anew now and then. */
function createProgress(output: Output) {
  const running = new Map<string, () => Headway>();
  const [started, begun, ended] = [Date.now(), new Set<string>(), new Set<string>()];
  let [planned, timer]: [Sized[], NodeJS.Timeout?] = [[]];
  const clear = () => output.isTTY && timer && output.write('\r\x1b[K');

  function beat(): void {
    const headways = [...running].map(([id, describe]) => ({ id, ...describe() }));
    const { id, text = 'running' } = headways.find((one) => one.text) ?? headways[0] ?? {};
    const count = `${ended.size} of ${plural(Math.max(planned.length, ended.size + running.size), 'check')} done`;
    const leftMs = Math.max(
      msLeftOf(planned, begun, ended, Date.now() - started) ?? 0,
      ...headways.map((one) => one.leftMs ?? 0),
    );
    const left = leftMs > 30_000 ? `, about ${Math.round(leftMs / 60_000)} min left` : '';
    const line = oneLine(
      `${count} after ${Math.round((Date.now() - started) / 1000)} s${left}.${id ? ` ${id}: ${text}` : ''}`,
    );
    output.write(output.isTTY ? `\r\x1b[K${fitted(line, (output.columns ?? 80) - 1)}` : `${line}\n`);
  }
  const start = () => (timer ??= setInterval(beat, output.isTTY ? BEAT_MS.terminal : BEAT_MS.log).unref());

  return {
    onPlan(checks: Sized[]) {
      planned = checks;
      start();
    },
    onStart({ id }: Check, describe = (): Headway => ({})) {
      running.set(id, describe);
      begun.add(id);
      start();
    },
    onEnd({ id }: Check) {
      running.delete(id);
      ended.add(id);
    },
    output(text: string) {
      clear();
      output.write(text);
    },
    stop() {
      clear();
      clearInterval(timer);
    },
  };
}

export type ProgressLine = ReturnType<typeof createProgress>;

/** Shows progress for as long as some work takes. */
export async function withProgress<Result>(
  output: Output,
  work: (progress: ProgressLine) => Promise<Result>,
): Promise<Result> {
  const progress = createProgress(output);
  try {
    return await work(progress);
  } finally {
    progress.stop();
  }
}

/** A check with nothing to do is no news. */
export function describeCollected(id: string, { failure, skipped, durationMs }: Evidence): string {
  if (skipped && !failure) return '';
  return `${oneLine(`${id}: ${failure ? STATUS_WORDS[failure.status] : 'collected'} in ${formatDuration(durationMs)}`)}\n`;
}
