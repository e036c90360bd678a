import { listSome, type Check, type Evidence } from '@codedecay/core';
import { formatDuration, oneLine, STATUS_WORDS } from './wording';

const HEARTBEAT_MS = 15_000;

/** Says which checks are still running, in whole lines, which suit a terminal and a CI log alike. */
export function createProgress(write: (line: string) => void, { announce = true } = {}) {
  const running = new Map<string, { since: number; describe(): string }>();
  let heartbeat: NodeJS.Timeout | undefined;
  const beat = () => {
    const checks = [...running].map(([id, { since, describe }]) => {
      const parts = [`${Math.round((Date.now() - since) / 1000)} s`, describe()];
      return `${id} (${parts.filter(Boolean).join(', ')})`;
    });
    write(oneLine(`Still running: ${listSome(checks)}`));
  };
  return {
    onStart({ id }: Check, describe = () => '') {
      running.set(id, { since: Date.now(), describe });
      heartbeat ??= setInterval(beat, HEARTBEAT_MS).unref();
      if (announce) write(oneLine(`Running ${id}`));
    },
    onEnd({ id }: Check, evidence: Evidence) {
      running.delete(id);
      if (running.size === 0) heartbeat = void clearInterval(heartbeat);
      if (announce) write(describeCollected(id, evidence));
    },
  };
}

export function describeCollected(id: string, { failure, skipped, durationMs }: Evidence): string {
  const outcome = failure ? STATUS_WORDS[failure.status] : skipped ? 'skipped' : 'collected';
  return oneLine(`${id}: ${outcome} in ${formatDuration(durationMs)}`);
}
