import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import {
  fileKindOf,
  groupBy,
  memoize,
  referencedFiles,
  relativeInside,
  toPosix,
  unique,
  type Dependencies,
  type Suite,
  type Trace,
} from '@codedecay/core';
import { runnerOf, type SuiteResult } from '@codedecay/suites';
import type { HookedContext } from '../context';
import { valuesOf, type HookEvent } from '../hook/events';
import { InputReader, shortDigest } from './inputs';

/** Where a suite has run. */
export interface Site {
  /** The top of the workspace, or of its copy. */
  root: string;
  /** Folders of ours, of which nothing outlasts the run. */
  ours: string[];
}

/** No hook sees what a bundler reads. That is no matter for a runner's own, whose result is loaded. */
const BUNDLER =
  /(^import (?!type )[^;'"]*|\b(require|import)\()['"](esbuild|rolldown|rollup|tsdown|tsup)['"]/m;

/** Under this name a coverage check keeps a suite's trace. */
export function idOfSuite(suite: Suite): string {
  return shortDigest(JSON.stringify(suite));
}

/** A path that the hook has seen, as a trace names it. Nothing comes back for what is no input. */
export function namerFor({ root, ours }: Site, events: HookEvent[]): (path: string) => string | undefined {
  const written = valuesOf(events, 'write');
  // Vite 5 writes its bundled config beside the real one, under a new name each time, and deletes it again.
  const fleeting = new Set(valuesOf(events, 'build').filter((path) => !existsSync(path)));
  return memoize((path: string) => {
    if (fleeting.has(path)) return undefined;
    const inside = relativeInside(root, path);
    // A temporary folder is noted by the start of its name.
    const isTheirs = written.some(
      (one) =>
        path.startsWith(one.replace(/\*$/, '')) &&
        (path === one || !existsSync(one) || relativeInside(one, path)),
    );
    if (/\.inside\.\w+$/.test(path) || (isTheirs && !(inside && existsSync(path) && /\.[cm]?js$/.test(path))))
      return undefined;
    if (inside) return inside;
    const isGone = relativeInside(tmpdir(), path) && !existsSync(path);
    if (isGone || ours.some((folder) => relativeInside(folder, path))) return undefined;
    const atHome = relativeInside(homedir(), path);
    return atHome ? `~/${atHome}` : toPosix(path);
  });
}

/** What a run with no fault in it has shown. There is no trace where the hook cannot follow the runner. */
export function traceOf(
  context: HookedContext,
  suite: Suite,
  site: Site,
  { tests = [], typeCheck }: SuiteResult,
  events: HookEvent[],
): Trace | undefined {
  const { workspace } = context.folder;
  const nameOf = namerFor(site, events);
  const named = (some: HookEvent[], ...kinds: HookEvent['kind'][]) =>
    unique(valuesOf(some, ...kinds).flatMap((path) => nameOf(path) ?? []));
  const runner = runnerOf(suite);
  const loaded = new Set(named(events, 'load'));
  if (!runner.isTraced || (loaded.size === 0 && tests.length > 0)) return undefined;

  const typeTests = typeCheck?.files ?? [];
  const ran = unique(tests.flatMap(({ file }) => file ?? [])).filter((file) => !typeTests.includes(file));
  const elsewhere = new Set(runner.mayLeaveNode ? ran.filter((file) => !loaded.has(file)) : []);
  const isolates = runner.isolatesFiles !== false && events.some(({ testFile }) => testFile);
  const testFiles = isolates || elsewhere.size === ran.length ? ran : [];
  const byTest = groupBy(events, ({ testFile = '' }) => {
    const file = testFile && relativeInside(site.root, testFile);
    return file && testFiles.includes(file) ? file : undefined;
  });

  const files = new Map<string, number>();
  const placesOf = (names: string[]) =>
    names.sort().map((name) => files.get(name) ?? files.set(name, files.size).size - 1);
  const isSnapshot = (file: string) => file.endsWith('.snap');
  const served = valuesOf(events, 'serve');
  const isTest = (file: string) => fileKindOf(file, '.') === 'test';
  const usesBundler = memoize((file: string) => isTest(file) && BUNDLER.test(workspace.read(file) ?? ''));
  function dependenciesOf(testFile?: string): Dependencies {
    const own = byTest.get(testFile) ?? [];
    const loads = named(own, 'load');
    const isElsewhere = testFile ? elsewhere.has(testFile) : testFiles.length === 0 && elsewhere.size > 0;
    const isUnseen = isElsewhere || (testFile !== undefined && !loads.includes(testFile));
    const usesServer = valuesOf(own, 'port').length > 0 || talksToOthers(own, served);
    const bundles = loads.some(usesBundler);
    const unseen = bundles ? [...loaded].filter((file) => !isTest(file) && !loads.includes(file)) : [];
    return {
      loads: placesOf(loads),
      reads: placesOf([...named(own, 'read'), ...named(own, 'setting').filter(isSnapshot), ...unseen]),
      isPartial: isUnseen || bundles || valuesOf(own, 'program').length > 0 || undefined,
      isShared: usesServer || undefined,
      isElsewhere: isElsewhere || undefined,
    };
  }

  const configs = referencedFiles(workspace, suite.configFile ? [suite.configFile] : []);
  const settings = unique([
    ...named(events, 'setting'),
    ...configs.filter((file) => fileKindOf(file, '.') === 'other'),
  ]);
  const dependencies = {
    tests: Object.fromEntries(testFiles.sort().map((file) => [file, dependenciesOf(file)])),
    common: dependenciesOf(),
    settings: placesOf(settings.filter((file) => !loaded.has(file) && !isSnapshot(file))),
  };
  const reader = new InputReader(site.root);
  const built = new Set(named(events, 'build', 'write'));
  const names = [...files.keys()];
  return {
    files: names,
    digests: names.map((file) => (built.has(file) ? '' : reader.digestOf(file))),
    variables: reader.variablesOf(names.filter((file) => !built.has(file))),
    ...dependencies,
    configs: named(events, 'config'),
    typeTests,
    allowed: unique(valuesOf(events, 'allow')),
  };
}

/** Whether tests have connected to a server that they did not start. */
export function talksToOthers(events: HookEvent[], served = valuesOf(events, 'serve')): boolean {
  return valuesOf(events, 'connect').some((address) => !served.includes(address));
}

export function isolatesFiles(trace?: Trace): trace is Trace {
  return trace !== undefined && Object.keys(trace.tests).length > 0;
}

/**
 * The test files that may notice a change to any of these files. Nothing comes back where that may be any, and
 * they cannot be named.
 */
export function testsThatUse(trace: Trace | undefined, files: string[]): string[] | undefined {
  if (!trace) return undefined;
  const places = new Set(files.map((file) => trace.files.indexOf(file)));
  const uses = ({ loads, reads, isPartial }: Dependencies) =>
    isPartial || [...loads, ...reads].some((at) => places.has(at));
  const all = Object.keys(trace.tests);
  if (uses(trace.common) || trace.settings.some((at) => places.has(at)))
    return all.length > 0 ? all : undefined;
  return all.filter((file) => uses(trace.tests[file] as Dependencies));
}

/** Whether one of these test files, or any, reads a file as text, which passes no switch and no counter. */
export function isRead(trace: Trace | undefined, file: string, testFiles?: string[]): boolean {
  const readers = trace ? dependenciesIn(trace, testFiles) : [];
  return readers.some(({ reads }) => reads.some((at) => trace?.files[at] === file));
}

/** Whether these test files, or any, take a fixed port or talk to a server that they did not start. */
export function isShared(trace: Trace, testFiles?: string[]): boolean {
  return dependenciesIn(trace, testFiles).some((one) => one.isShared);
}

/** Whether one of these test files, or any, runs outside Node, where it meets no switch and no guard. */
export function runsElsewhere(trace: Trace | undefined, testFiles?: string[]): boolean {
  return trace !== undefined && dependenciesIn(trace, testFiles).some((one) => one.isElsewhere);
}

/** Of these test files, or of all, with what they have in common. */
export function dependenciesIn(trace: Trace, testFiles = Object.keys(trace.tests)): Dependencies[] {
  return [trace.common, ...testFiles.flatMap((file) => trace.tests[file] ?? [])];
}
