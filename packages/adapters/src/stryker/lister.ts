import { fork } from 'node:child_process';
import { join } from 'node:path';
import { CheckFailure, keepStart } from '@codedecay/core';
import { cacheFolder } from '@codedecay/trials';

/** Stryker counts lines and columns from 0. */
export type Location = Record<'start' | 'end', { line: number; column: number }>;

export interface ListRequest {
  configFile?: string;
  files: { name: string; content: string; mutate: true | Location[]; isPlainJavaScript: boolean }[];
}

/** The part of Stryker's options that we read. */
export interface StrykerOptions {
  [option: string]: unknown;
  mutate?: string[];
  ignorePatterns?: string[];
  ignoreStatic?: boolean;
  ignorers?: string[];
  plugins?: string[];
  appendPlugins?: string[];
  mutator?: { plugins?: unknown[]; excludedMutations?: string[] };
}

export interface Answer {
  options: StrykerOptions;
  mutants: {
    fileName: string;
    location: Location;
    mutatorName: string;
    replacement: string;
    status?: string;
  }[];
}

type Ask = (request: ListRequest) => Promise<Answer>;

const LISTING_MS = 600_000;
const shared = new WeakMap<AbortSignal, Ask>();

/**
 * Asks Stryker's instrumenter, in a process of its own. Loading that takes longer than most listings, so one process
 * serves all until `lifetime` ends. A user's config is code, and gets a process to itself. So does a
 * project's own Svelte compiler.
 */
export async function askLister(request: ListRequest, cwd: string, lifetime: AbortSignal): Promise<Answer> {
  if (!request.configFile && !request.files.some(({ name }) => name.endsWith('.svelte'))) {
    if (!shared.has(lifetime))
      shared.set(
        lifetime,
        start(cwd, lifetime, () => shared.delete(lifetime)),
      );
    return (shared.get(lifetime) as Ask)(request);
  }
  const own = new AbortController();
  const signal = AbortSignal.any([lifetime, own.signal]);
  return start(cwd, signal)(request).finally(() => own.abort());
}

function start(cwd: string, signal: AbortSignal, onEnd?: () => void): Ask {
  const child = fork(join(import.meta.dirname, 'stryker-list.inside.mjs'), {
    ...{ cwd, signal, execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] },
    env: { ...process.env, NODE_COMPILE_CACHE: join(cacheFolder(), 'node') },
  });
  const waiting = new Map<number, (answer: Answer | string) => void>();
  const end = (why: unknown) => {
    onEnd?.();
    waiting.forEach((give) => give(`it has ended (${String(why)})`));
  };
  child.on('error', end).on('exit', end);
  child.on('message', ([number, answer]: [number, Answer | string]) => waiting.get(number)?.(answer));

  let count = 0;
  return async (request) => {
    const number = ++count;
    const watchdog = setTimeout(() => child.kill(), LISTING_MS);
    const answer = await new Promise<Answer | string>((resolve) => {
      waiting.set(number, resolve);
      child.send([number, request]);
    });
    clearTimeout(watchdog);
    waiting.delete(number);
    if (typeof answer !== 'string') return answer;
    throw new CheckFailure('no-evidence', `Stryker could not list the mutants: ${keepStart(answer, 400)}`);
  };
}
