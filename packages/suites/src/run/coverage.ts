import { join } from 'node:path';
import {
  CheckFailure,
  mergeFileCoverage,
  fileKindOf,
  languageOf,
  LineTableBuilder,
  outlineOf,
  readText,
  splitLines,
} from '@codedecay/core';
import type { Coverage, FileCoverage, ReportFile } from '@codedecay/core';
import { globSync } from 'tinyglobby';
import type { SuiteContext } from '../context';
import { readCoverageReports } from '../formats/coverage-reports';
import { runnerOf } from '../runners/registry';
import type { RunnerResults, SuiteRun } from '../runners/test-runner';

/** The variable that names a folder for V8's coverage of the Node processes that tests start. */
export const CHILD_COVERAGE = 'CODEDECAY_CHILD_COVERAGE';

export function childFolderOf({ coverage, out }: SuiteRun): string | undefined {
  return coverage ? join(out, 'children') : undefined;
}

/** A script that no longer fits its file, such as one that a test has written, costs only its own coverage. */
async function readChildren(context: SuiteContext, run: SuiteRun): Promise<[string, FileCoverage][]> {
  const readings = [];
  for (const absolutePath of globSync('*.json', { cwd: childFolderOf(run), absolute: true })) {
    const reading = readCoverageReports([{ absolutePath, named: true }], context, { followsBuilds: true });
    readings.push(
      await reading.catch((error) => (error instanceof CheckFailure ? undefined : Promise.reject(error))),
    );
  }
  return readings.flatMap((reading) => Object.entries(reading?.coverage.files ?? {}));
}

/** Runners measure only the files that a test loads. The rest are uncovered, unless the user excludes them. */
export async function readSuiteCoverage(
  context: SuiteContext,
  run: SuiteRun,
  { reports: found, tests = [], isExcluded = () => false }: RunnerResults,
): Promise<{ coverage: Coverage; reports: ReportFile[] }> {
  const { languages } = runnerOf(run.suite);
  const isWide = run.coverage === 'wide' || run.suite.cut !== undefined;
  const keeps = (file: string) => context.owns(file) || context.credits(file);
  const reading = await readCoverageReports(found, { ...context, owns: keeps }, { followsBuilds: isWide });
  const measured = reading.coverage.files;
  for (const [file, { lines }] of found.length > 0
    ? await readChildren({ ...context, owns: keeps }, run)
    : [])
    if (!isExcluded(context.folder.workspace.path(file)))
      measured[file] = mergeFileCoverage(measured[file], { lines });
  const testFiles = new Set(tests.map(({ file }) => file));

  const files: Record<string, FileCoverage> = {};
  const excluded: string[] = [];
  for (const file of context.sourceFiles()) {
    const path = context.folder.workspace.path(file);
    // A wide run measures more than the user's settings would.
    const coverage = isWide && isExcluded(path) ? undefined : measured[file];
    if (testFiles.has(file) && !coverage) excluded.push(file);
    else if (coverage) files[file] = checkedAgainst(readText(path), file, coverage);
    else if (!languages.includes(/\.(vue|svelte)$/.test(file) ? 'javascript' : (languageOf(file) ?? '')))
      continue;
    else if (isExcluded(path)) excluded.push(file);
    else files[file] = neverLoaded(file, readText(path));
  }

  const credited = Object.entries(measured).filter(([file]) => !context.owns(file));
  return {
    coverage: {
      files,
      languages,
      excluded,
      ...(credited.length > 0 && { credited: Object.fromEntries(credited) }),
    },
    reports: reading.reports,
  };
}

/** Names a source file that the user's settings leave out, if they leave out all. */
export function findAllExcluded(
  { files, credited, excluded = [] }: Coverage,
  root: string,
): string | undefined {
  if (credited || Object.keys(files).length > 0) return undefined;
  return excluded.find((file) => fileKindOf(file, root) === 'source');
}

function checkedAgainst(text: string, file: string, coverage: FileCoverage): FileCoverage {
  const { length } = splitLines(text);
  if (coverage.lines.length <= length + 1) return coverage;
  throw new CheckFailure(
    'no-evidence',
    `Coverage names line ${coverage.lines.length} of ${file}, which has ${length}: these are compiled lines. Turn on source maps in the test runner's transformer.`,
  );
}

function neverLoaded(file: string, text: string): FileCoverage {
  const table = new LineTableBuilder();
  for (const line of outlineOf(file, text).code) table.add(line, false);
  return { lines: table.build() };
}
