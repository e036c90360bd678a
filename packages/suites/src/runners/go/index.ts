import { existsSync, writeFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import {
  isOnPath,
  isUnder,
  memoize,
  readText,
  shellCommand,
  unique,
  withVariables,
  type PathResolver,
  type TestResult,
} from '@codedecay/core';
import type { SuiteContext, FoundReport } from '../../context';
import { readReport } from '../../formats/report-file';
import type { RunnerResults, SuiteRun, TestRunner } from '../test-runner';
import { readGoCommand, readGoExecutor } from './arguments';
import { readGoEvents, type GoResult } from './events';
import { findGoConfig, goInputs, nearest, patternOf, stepsOf, type Step } from './modules';
import { listOnce, listPackages, type GoPackage } from './packages';
import { TEST_FUNCTION, testsIn } from './test-files';
import { buildGuard, guardIn, hasOwnExec, REFUSAL, unguardedFiles } from './guard';
import { placeInside } from '../../inside';
import { placeWarm } from '../request';

/** Otherwise Go downloads the toolchain that `go.mod` asks for. */
const ENV = { GOTOOLCHAIN: 'local' };

export const go: TestRunner = {
  name: 'go',
  title: 'go test',
  languages: ['go'],

  recognize: readGoCommand,
  executors: { '@nx-go/nx-go:test': readGoExecutor },
  findConfig: findGoConfig,
  env: () => ENV,

  findProblem: () =>
    isOnPath('go')
      ? undefined
      : { reason: 'Go is not on the PATH.', install: 'the installer from https://go.dev/dl' },
  // The platform decides which files are compiled.
  versionCommand: () => withVariables(ENV, 'go env GOVERSION GOOS GOARCH CGO_ENABLED GOFLAGS GOEXPERIMENT'),
  inputs: goInputs,

  // Go takes one `-run`.
  canSelect: ({ options }) => !options?.['hasOwnFilter'],

  warmSteps: (suite) =>
    suite.options?.['hasOwnFilter'] || suite.start || hasOwnExec(suite) ? [] : ['reload'],
  processOf: posix.dirname,
  refusesShared: (suite) => process.platform === 'linux' && !hasOwnExec(suite),
  refusal: REFUSAL,
  unguardedFiles,
  programCommand: (suite, _folder, program) =>
    ['go run', program, suite.options?.['build'] ?? []].flat().join(' '),

  async prepare({ suite, out, cache, warm }, context) {
    if (cache) await buildGuard(suite, context, cache);
    if (!warm) return;
    placeInside(import.meta.dirname, 'go-warm.inside.cjs', out);
    placeWarm(out);
    const request = {
      ...warm,
      guard: cache && guardIn(cache),
      refusal: REFUSAL.source,
      testFunction: TEST_FUNCTION.source,
    };
    writeFileSync(join(out, 'request.json'), JSON.stringify(request));
  },
  command: (run) =>
    run.warm
      ? [shellCommand([process.execPath, join(run.out, 'go-warm.inside.cjs')]), ...flagsOf(run)].join(' ')
      : stepsOf(run.suite, run.folder)
          .map((step, at, steps) => testCommand(run, step, at, steps))
          .join(' && '),
  handCommand: ({ args, options }) => ['go test', args, options?.['packages'] ?? './...'].flat().join(' '),
  async read(run, { stderr }, context) {
    const tests: TestResult[] = [];
    const reports: FoundReport[] = [];
    const packages: GoPackage[] = [];
    for (const [at, step] of stepsOf(run.suite, run.folder).entries()) {
      const [events, profile] = [join(run.out, `tests-${at}.json`), join(run.out, `cover-${at}.out`)];
      // The modules after one that failed did not run.
      if (!existsSync(events)) {
        if (at === 0) return undefined;
        break;
      }
      const results = await readReport(events, () => readGoEvents(events, stderr));
      const patterns = [...step.packages, shellCommand([patternOf(step.folder, step.folder)])];
      const placeIn = (some: GoPackage[]) => locate(results ?? [], some, context.resolve);
      const isEnough = (some: GoPackage[]) => !run.coverage && placeIn(some).every(({ file }) => file);
      const listed = await listOnce({ ...step, packages: patterns }, run, context, isEnough);
      tests.push(...placeIn(listed));
      packages.push(...listed);
      if (results && existsSync(profile)) reports.push({ absolutePath: profile, named: true });
    }
    return { tests, ...(run.coverage ? await scopeOf(run, reports, packages, context) : { reports }) };
  },
};

function testCommand(run: SuiteRun, step: Step, at: number, steps: Step[]): string {
  const { suite, folder, out, coverage, only, cache } = run;
  const guard = cache && guardIn(cache);
  const directory = posix.relative(`/${folder.root}`, `/${step.folder.root}`);
  // Without `-coverpkg`, a package gets no credit for what the tests of another package run.
  const named = [suite.options?.['measured'] ?? []].flat().join(',');
  const measured =
    coverage === 'wide' ? patternOf(folder.workspace, step.folder) : named || patternOf(folder, step.folder);
  const ours = [
    ...['go', ...(directory ? ['-C', directory] : []), 'test', '-json', '-count=1'],
    ...(guard ? [`-exec='${guard}'`] : []),
    ...(coverage ? [`-coverpkg=${measured}`, `-coverprofile=${out}/cover-${at}.out`] : []),
  ];
  const isInStep = (file: string) => steps.findLast((one) => isUnder(one.folder.root, file)) === step;
  const chosen = only ? [shellCommand(choose(only.filter(isInStep), step))] : step.packages;
  return [
    shellCommand(ours),
    ...chosen,
    ...flagsOf(run),
    '>',
    shellCommand([`${out}/tests-${at}.json`]),
  ].join(' ');
}

function flagsOf({ suite, args }: SuiteRun): string[] {
  // All that follows `-args` is the test binary's.
  const end = suite.args.includes('-args') ? suite.args.indexOf('-args') : suite.args.length;
  return suite.args.toSpliced(end, 0, ...(args.length > 0 ? [shellCommand(args)] : []));
}

/** Go runs packages, and tests by their names. */
function choose(files: string[], { folder, packages }: Step): string[] {
  const chosen = files.filter((file) => file.endsWith('_test.go') && folder.workspace.isFile(file));
  const names = chosen.flatMap((file) => [...testsIn(folder.workspace.read(file) ?? '').keys()]);
  const folders = chosen.map((file) => `./${posix.relative(`/${folder.root}`, `/${posix.dirname(file)}`)}`);
  return [...(chosen.length > 0 ? unique(folders) : packages), `-run=^(${unique(names).join('|')})$`];
}

function locate(results: GoResult[], packages: GoPackage[], resolve: PathResolver): TestResult[] {
  const testFiles = new Map(packages.map((one) => [one.importPath, one.testFiles]));
  const testsOf = memoize((path: string) => testsIn(readText(path)));
  return results.flatMap(({ importPath, ...result }): TestResult[] => {
    const paths = testFiles.get(importPath) ?? [];
    if (result.status === 'broken') {
      const isBlamed = (path: string) => `/${result.message}`.split(/[\s/\\:]/).includes(basename(path));
      const files = paths.filter(isBlamed).flatMap((path) => resolve(path) ?? []);
      return files.length > 0 ? files.map((file) => ({ ...result, name: file, file })) : [result];
    }
    const [name = ''] = result.name.split('/');
    const path = paths.find((one) => testsOf(one).has(name));
    return [path ? { ...result, file: resolve(path), line: testsOf(path).get(name) } : result];
  });
}

/** Which of the project's files the run speaks of. */
async function scopeOf(
  run: SuiteRun,
  reports: FoundReport[],
  packages: GoPackage[],
  context: SuiteContext,
): Promise<RunnerResults> {
  const { suite, folder, out } = run;
  const filesOf = (listed: GoPackage[]) =>
    new Set(listed.flatMap(({ sources }) => sources.map((path) => context.resolve(path))));
  const compiled = filesOf(packages);
  const patterns = [suite.options?.['measured'] ?? []].flat().map((pattern) => shellCommand([pattern]));
  const wanted =
    patterns.length > 0
      ? filesOf(await listPackages({ folder, packages: patterns }, run, context))
      : compiled;
  const isLeftOut = (file: string) =>
    /(^|\/)vendor\//.test(file) || (compiled.has(file) && !wanted.has(file));

  // A record without lines: no test on this platform could run such a file, so it is unmeasured, not uncovered.
  const own = context.sourceFiles().filter((file) => file.endsWith('.go'));
  const moduleOf = (file = '') => nearest(folder.at(posix.dirname(file)), 'go.mod');
  const modules = new Set([...compiled].map(moduleOf));
  const wasListed = (file: string) => isUnder(folder.root, file) && modules.has(moduleOf(file));
  const uncompiled = own.filter((file) => !compiled.has(file) && wasListed(file) && !isLeftOut(file));
  const absolutePath = join(out, 'not-compiled.lcov');
  writeFileSync(
    absolutePath,
    uncompiled.map((file) => `SF:${folder.workspace.path(file)}\nend_of_record\n`).join(''),
  );

  const excluded = new Set(own.filter(isLeftOut).map((file) => folder.workspace.path(file)));
  return {
    reports: [
      ...reports,
      ...(reports.length > 0 && uncompiled.length > 0 ? [{ absolutePath, named: true }] : []),
    ],
    isExcluded: (path) => excluded.has(path),
    hasIncludeList: patterns.length > 0,
  };
}
