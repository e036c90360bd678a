import { readlinkSync } from 'node:fs';
import { wantsColor } from '@codedecay/report';

/** A task always writes to a pipe, and Nx sets FORCE_COLOR to "true" for it. What counts is where `nx` writes. */
export function paintsOutput(): boolean {
  const { FORCE_COLOR, ...env } = process.env;
  return wantsColor(
    { isTTY: env['NX_TUI'] === 'true' || parentWritesToTerminal() },
    FORCE_COLOR === 'true' ? env : process.env,
  );
}

function parentWritesToTerminal(): boolean {
  try {
    return /^\/dev\/(pts|tty)/.test(readlinkSync(`/proc/${process.ppid}/fd/1`));
  } catch {
    return false;
  }
}
