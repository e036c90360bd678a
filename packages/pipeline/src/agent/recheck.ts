import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  languageOf,
  listSome,
  looksLikeUnitTest,
  relativeInside,
  unique,
  UsageError,
  type Gap,
} from '@codedecay/core';
import { gapsOf, openRun, placeOf } from '@codedecay/report';
import type { Lanes } from '@codedecay/trials';
import pLimit from 'p-limit';
import { findGaps } from '../run/find-gap';
import { Bench, type Control } from './bench';
import { LATEST_FOLDER } from '../run/archive';
import { findWorkspaceRoot } from '../workspace/root';
import { openWorkspace } from '../workspace/workspace';
import { editsIn, testCodeMatcher } from './agent-copy';
import { prove, whyNotGreen } from './prove';

export interface RecheckOptions {
  cwd: string;
  /** By default, the gap's own test file and those that were written since the latest report. */
  testFiles?: string[];
  /** An agent's copy of the workspace, from which the tests come. */
  from?: string;
  signal?: AbortSignal;
  lanes?: Lanes;
}

export interface Recheck {
  gap: string;
  place: string;
  closed: boolean;
  /** Why it is not. */
  reasons: string[];
  /** The tests that close it. */
  tests: string[];
  testFiles: string[];
}

/** A quick verdict on the named gaps of the latest report, or on all, from a few test files alone. It writes no report. */
export async function recheckGaps(
  name: string | undefined,
  { cwd, testFiles = [], from, ...options }: RecheckOptions,
): Promise<Recheck[]> {
  const workspace = openWorkspace(findWorkspaceRoot(cwd), []);
  const { root, folder } = workspace;
  const { report } = openRun(folder.path(LATEST_FOLDER));
  const named = name === undefined ? gapsOf(report) : findGaps(report, name, { root, cwd });
  const gaps = named.filter(({ sourceDigest }) => sourceDigest);
  if (named[0] && gaps.length === 0)
    throw new UsageError(
      `No new test closes this gap: ${named[0].message} To check it again, run: ${named[0].rerun}`,
    );

  return Bench.use(workspace, report, options, async (bench) => {
    const isTestCode = testCodeMatcher(bench.plan.projects);
    const overlay = Object.fromEntries(
      Object.entries(from ? editsIn(from) : {}).filter(([file]) => isTestCode(file)),
    );
    const exists = (file: string) => Boolean(overlay[file]) || folder.isFile(file);
    const given = testFiles.map((path) => {
      const file = [cwd, root]
        .map((start) => relativeInside(root, resolve(start, path)))
        .find((one) => one && exists(one));
      if (!file) throw new UsageError(`There is no test file "${path}" in the workspace.`);
      return file;
    });
    const written = from
      ? Object.keys(overlay)
      : folder
          .files()
          .filter((file) => isTestCode(file) && statSync(folder.path(file)).mtimeMs > bench.plan.startedMs);
    const controls = new Map<string, Control>();

    async function recheck(gap: Gap): Promise<Recheck> {
      const chosen = given.length > 0 ? given : likelyFiles(gap, written.filter(exists), exists);
      const check = chosen.map((file) => bench.checkOf(file)).find(Boolean);
      const files = chosen.filter((file) => bench.checkOf(file) === check);
      const answer = (reasons: string[], tests: string[] = []) => ({
        gap: gap.id,
        place: placeOf(gap),
        closed: reasons.length === 0,
        reasons,
        tests,
        testFiles: files,
      });
      if (!check)
        return answer([
          chosen.length > 0
            ? `No suite that CodeDecay starts runs ${chosen[0]}.`
            : `There is no test for it yet. Create ${gap.testFile}.`,
        ]);

      const [candidate, key] = [{ check, files, overlay }, String(files.toSorted())];
      const control =
        controls.get(key) ?? (await bench.run(candidate, { coverage: gaps.some(({ unrun }) => unrun) }));
      controls.set(key, control);
      const failure = whyNotGreen(control);
      if (failure) return answer([failure]);
      const { reasons, tests } = await prove(gap, bench, candidate, control);
      return answer(reasons, tests);
    }
    return pLimit(1).map(gaps, recheck);
  });
}

export function describeRecheck({ gap, place, closed, reasons, tests }: Recheck): string[] {
  const by = tests.length > 0 ? ` by ${listSome(tests.map((test) => `"${test}"`))}` : '';
  return closed
    ? [`The gap ${gap} is closed${by}.`]
    : [`The gap ${gap} is still open, at ${place}.`, ...reasons];
}

function likelyFiles({ testFile }: Gap, written: string[], exists: (file: string) => boolean): string[] {
  const tests = written.filter((file) =>
    written.some(looksLikeUnitTest) ? looksLikeUnitTest(file) : languageOf(file),
  );
  return tests.length > 0
    ? unique([...tests.filter((file) => file === testFile), ...tests])
    : testFile && exists(testFile)
      ? [testFile]
      : [];
}
