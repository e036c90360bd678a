import { join } from 'node:path';
import {
  CheckFailure,
  keepStart,
  languageOf,
  readText,
  type Folder,
  type MutationTargets,
  type Span,
} from '@codedecay/core';
import { cacheFolder } from '@codedecay/trials';
import type { CollectContext } from '../adapter';
import type { DrivenPlan } from './plan';
import { toSpan } from './ranges';

/** Stryker counts lines and columns from 0. */
type Location = Record<'start' | 'end', { line: number; column: number }>;

export interface ListRequest {
  configFile?: string;
  files: { name: string; content: string; mutate: true | Location[] }[];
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

const LISTING_MS = 600_000;

/** Starts the listing, which needs no test to have run, so that it is ready when the check's turn comes. */
export function listAhead(
  folder: Folder,
  plan: DrivenPlan,
  targets: MutationTargets,
  signal?: AbortSignal,
): void {
  const request = requestFor(folder, plan, targets);
  const answer = ask(request, folder, signal);
  answer.catch(() => {});
  ahead.set(folder.path(), { request, answer });
}

const ahead = new Map<string, { request: ListRequest; answer: Promise<Answer> }>();

/** An early answer may also be about files that coverage has since shown to be excluded. */
export async function answerFor(
  { folder, signal }: CollectContext<unknown>,
  plan: DrivenPlan,
  targets: MutationTargets,
): Promise<Answer> {
  const [request, early] = [requestFor(folder, plan, targets), ahead.get(folder.path())];
  const asked = new Set(early?.request.files.map((file) => JSON.stringify(file)));
  const fits = early && request.files.every((file) => asked.has(JSON.stringify(file)));
  if (fits) ahead.delete(folder.path());
  return fits ? early.answer : ask(request, folder, signal);
}

function requestFor(folder: Folder, { configFile }: DrivenPlan, targets: MutationTargets): ListRequest {
  const files = Object.entries(targets).map(([name, ranges]) => ({
    name,
    content: readText(folder.workspace.path(name)),
    // Stryker counts the lines of a range from the start of a component's script, and not of its file.
    mutate: languageOf(name) === 'component' || ranges.map(toSpan).map(toLocation),
  }));
  return { configFile: configFile && folder.path(configFile), files };
}

async function ask(request: ListRequest, folder: Folder, cancelSignal?: AbortSignal): Promise<Answer> {
  const { execa } = await import('execa');
  const { ipcOutput, stderr } = await execa(
    process.execPath,
    [join(import.meta.dirname, 'stryker-list.inside.mjs')],
    {
      ...{
        cwd: folder.path(),
        timeout: LISTING_MS,
        cancelSignal,
        reject: false,
        ipc: true,
        serialization: 'json',
      },
      input: JSON.stringify(request),
      env: { NODE_COMPILE_CACHE: join(cacheFolder(), 'node') },
    },
  );
  if (ipcOutput[0]) return ipcOutput[0] as unknown as Answer;
  const cause = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr;
  throw new CheckFailure('no-evidence', `Stryker could not list the mutants: ${keepStart(cause, 400)}`);
}

function toLocation({ line, column, endLine, endColumn }: Required<Span>): Location {
  return { start: { line: line - 1, column: column - 1 }, end: { line: endLine - 1, column: endColumn - 1 } };
}
