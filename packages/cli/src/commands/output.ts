import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { formatJson } from '@codedecay/core';
import { withoutMarkup, withProgress, type ProgressLine } from '@codedecay/report';

export interface PrintOptions {
  cwd: string;
  format?: 'json' | 'markdown';
  output?: string;
}

/** Standard output holds the result and nothing else. */
export function print<Result>(
  result: Result,
  toMarkdown: (result: Result) => string,
  { cwd, format, output }: PrintOptions,
): void {
  const text = format === 'json' ? formatJson(result) : toMarkdown(result);
  if (!output) return void process.stdout.write(!format && process.stdout.isTTY ? withoutMarkup(text) : text);
  const path = resolve(cwd, output);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function log(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** The first SIGINT or SIGTERM ends the tools and lets the run be reported. A second ends the process. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stop = () => (controller.signal.aborted ? process.exit(1) : controller.abort());
  process.on('SIGINT', stop).on('SIGTERM', stop);
  try {
    return await work(controller.signal);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

/** Work that shows its progress, and can be interrupted. */
export function observed<Result>(
  work: (signal: AbortSignal, progress: ProgressLine) => Promise<Result>,
): Promise<Result> {
  return interruptible((signal) => withProgress(process.stderr, (progress) => work(signal, progress)));
}
