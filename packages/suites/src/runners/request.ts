import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonIfValid } from '@codedecay/core';
import type { SuiteContext } from '../context';
import { placeInside } from '../inside';
import type { RunnerResults, SuiteRun } from './test-runner';

/** What our code inside a runner is asked. All paths are absolute. */
export interface Request {
  workspaceRoot: string;
  only?: string[];
  except: string[];
  /** The files of which we want to know whether the user's settings leave them out. */
  sources: string[];
  /** Measure all that the tests load in the workspace, and spend no time on files that they do not load. */
  isWide: boolean;
  bails?: boolean;
  warm?: SuiteRun['warm'];
}

/** What it answers. */
export interface Answer {
  excluded: string[];
  hasIncludeList: boolean;
}

export function writeRequest(run: SuiteRun, { sourceFiles }: SuiteContext): void {
  const { folder, out, coverage, only, except = [], suite, bails, warm } = run;
  const absolute = (file: string) => folder.workspace.path(file);
  const request: Request = {
    workspaceRoot: folder.workspaceRoot,
    only: only?.map(absolute),
    except: except.map(absolute),
    sources: coverage ? sourceFiles().map(absolute) : [],
    isWide: coverage === 'wide' || (coverage === 'own' && suite.cut !== undefined),
    bails,
    warm,
  };
  if (warm) placeWarm(out);
  writeFileSync(join(out, 'request.json'), JSON.stringify(request));
}

export function placeWarm(out: string): void {
  for (const name of ['warm', 'waits', 'surroundings', 'page'])
    placeInside(import.meta.dirname, `${name}.inside.cjs`, out);
}

export function readAnswer(out: string): Pick<RunnerResults, 'isExcluded' | 'hasIncludeList'> {
  const answer = readJsonIfValid<Answer>(join(out, 'answer.json'));
  const excluded = new Set(answer?.excluded);
  return { isExcluded: (path) => excluded.has(path), hasIncludeList: answer?.hasIncludeList };
}
