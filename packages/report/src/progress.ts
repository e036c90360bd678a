import { keepStart, plural, type Check, type Evidence } from '@codedecay/core';
import { formatDuration, oneLine, STATUS_WORDS } from './wording';

const BEAT_MS = { terminal: 250, log: 15_000 };

interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** One line that says how far a run is. A terminal has it rewritten, and a log gets it anew now and then. */
function createProgress(output: Output) {
  const running = new Map<string, () => string>();
  const [started, ended] = [Date.now(), new Set<string>()];
  let [total, timer]: [number, NodeJS.Timeout?] = [0];
  const clear = () => output.isTTY && timer && output.write('\r\x1b[K');

  function beat(): void {
    const [id, describe] = [...running].find(([, how]) => how()) ?? [...running][0] ?? [];
    const count = `${ended.size} of ${plural(Math.max(total, ended.size + running.size), 'check')} done`;
    const line = oneLine(
      `${count} after ${Math.round((Date.now() - started) / 1000)} s.${id ? ` ${id}: ${describe?.() || 'running'}` : ''}`,
    );
    output.write(output.isTTY ? `\r\x1b[K${keepStart(line, (output.columns ?? 80) - 1)}` : `${line}\n`);
  }
  const start = () => (timer ??= setInterval(beat, output.isTTY ? BEAT_MS.terminal : BEAT_MS.log).unref());

  return {
    onPlan(checks: Check[]) {
      total = checks.length;
      start();
    },
    onStart({ id }: Check, describe = () => '') {
      running.set(id, describe);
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
