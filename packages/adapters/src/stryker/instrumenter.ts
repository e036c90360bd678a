import {
  languageOf,
  parseScript,
  readText,
  type Folder,
  type MutationTargets,
  type Span,
} from '@codedecay/core';
import type { CollectContext } from '../adapter';
import type { DrivenPlan } from './plan';
import { askLister, type Answer, type ListRequest, type Location } from './lister';
import { toSpan } from '../mutants';

/** Starts the listing, which needs no test to have run, so that it is ready when the check's turn comes. */
export function listAhead(
  folder: Folder,
  plan: DrivenPlan,
  targets: MutationTargets,
  lifetime: AbortSignal,
): void {
  const request = requestFor(folder, plan, targets);
  const answer = askLister(request, folder.path(), lifetime);
  answer.catch(() => {});
  ahead.set(folder.path(), { request, answer });
}

const ahead = new Map<string, { request: ListRequest; answer: Promise<Answer> }>();

/** An early answer may also be about files that coverage has since shown to be excluded. */
export async function answerFor(
  { folder, engine }: CollectContext<unknown>,
  plan: DrivenPlan,
  targets: MutationTargets,
): Promise<Answer> {
  const [request, early] = [requestFor(folder, plan, targets), ahead.get(folder.path())];
  const asked = new Set(early?.request.files.map((file) => JSON.stringify(file)));
  const fits = early && request.files.every((file) => asked.has(JSON.stringify(file)));
  if (fits) ahead.delete(folder.path());
  return fits ? early.answer : askLister(request, folder.path(), engine.lanes.signal);
}

function requestFor(folder: Folder, { configFile }: DrivenPlan, targets: MutationTargets): ListRequest {
  const files = Object.entries(targets).map(([name, ranges]) => {
    const content = readText(folder.workspace.path(name));
    return {
      name,
      content,
      // Stryker counts the lines of a range from the start of a component's script, and not of its file.
      mutate: languageOf(name) === 'component' || ranges.map(toSpan).map(toLocation),
      isPlainJavaScript: /\.[cm]?jsx?$/.test(name) && parseScript(name, content)?.errors?.length === 0,
    };
  });
  return { configFile: configFile && folder.path(configFile), files };
}

function toLocation({ line, column, endLine, endColumn }: Required<Span>): Location {
  return { start: { line: line - 1, column: column - 1 }, end: { line: endLine - 1, column: endColumn - 1 } };
}
