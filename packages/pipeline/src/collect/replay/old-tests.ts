import {
  gitBytes,
  looksLikeUnitTest,
  groupBy,
  memoize,
  ownerOfSnapshot,
  sha256,
  unique,
  type BaseFile,
  type Suite,
  type TestResult,
} from '@codedecay/core';
import { canSelect, findSuites, hasFailed, runnerOf, type SuiteResult } from '@codedecay/suites';
import {
  inCopy,
  isolatesFiles,
  keyOfTest,
  mayRunTwice,
  runInCopy,
  runSuites,
  testsThatUse,
  type Baseline,
  type Overlay,
} from '@codedecay/trials';
import { withOldTests, withoutTests } from '../../change/in-source-tests';
import { withSkippedTests } from '../../change/skipping';
import type { CheckContext } from '../context';

/** Some test files, or all, with the texts that they run with. */
interface Choice {
  files?: string[];
  overlay: Overlay;
}

export type OldRun = SuiteResult & Baseline & Choice & { tests: TestResult[] };

function idOfChoice({ files, overlay }: Choice): string {
  return JSON.stringify([files, Object.entries(overlay).map(([file, text]) => [file, text && sha256(text)])]);
}

/** The merge base's tests, to be tried on today's source. */
export class OldTests {
  readonly overlay: Overlay;
  private suites?: Suite[];
  /** The test files that the change can have touched, or nothing for all. */
  private files?: string[];
  /** The same tests with the same texts run only once. */
  private readonly runOnce = memoize((choice: Choice) => this.runAnew(choice), idOfChoice);

  constructor(
    private readonly context: CheckContext,
    readonly baseFiles: BaseFile[],
  ) {
    const contentOf = ({ file, blob, text }: BaseFile) =>
      blob
        ? gitBytes(context.folder.workspaceRoot, ['cat-file', '--filters', `--path=${file}`, blob])
        : (text ?? null);
    this.overlay = Object.fromEntries(baseFiles.map((baseFile) => [baseFile.file, contentOf(baseFile)]));
    for (const { file } of baseFiles.filter(({ isSource }) => isSource))
      this.overlay[file] = withOldTests(file, this.textOf(file), context.folder.workspace.read(file) ?? '');
    for (const [file, lines] of Object.entries(context.bridges ?? {}))
      this.overlay[file] = `${this.textOf(file)}${lines}\n`;
    this.files = this.testsThatLoad(baseFiles);
  }

  get restoresConfig(): boolean {
    return this.baseFiles.some(({ isConfig }) => isConfig);
  }

  /**
   * Runs those that were edited, or load what was. All run where a test has failed for want of the others,
   * and where a chosen file has no test by itself, as one that holds a base class or shared examples has not.
   */
  async start(): Promise<OldRun> {
    const run = await this.run();
    if (!this.files || (await this.standAlone(this.files, run))) return run;
    this.files = undefined;
    return this.run();
  }

  private async standAlone(files: string[], run: OldRun): Promise<boolean> {
    const { suites } = this.context.check;
    const isEmpty = (chosen: string) => !run.tests.some(({ file = chosen }) => file === chosen);
    if (files.some(isEmpty) && suites.some(canSelect)) return false;
    if (suites.every((suite) => runnerOf(suite).isolatesFiles)) return true;
    const failing = run.tests.filter(hasFailed);
    if (failing.length === 0) return Boolean(run.coverage) && !run.failure;
    if (failing.some(({ status }) => status === 'broken')) return false;
    // They have had their retries already.
    const { tests } = await this.runAnew({ overlay: this.overlay }, { retries: 0, coverage: false });
    const again = new Set(tests.filter(hasFailed).map(keyOfTest));
    return failing.every((test) => again.has(keyOfTest(test)));
  }

  /** Those whose assertions or inputs have changed. `whole` is the run of all that `start` chose. */
  async runSuspects(whole: OldRun): Promise<OldRun | undefined> {
    const chosen = this.chooseSuspects(whole.tests);
    if (!chosen) return undefined;
    const run = await this.runOnce(chosen);
    // A test may need one that was skipped.
    return run.coverage && !run.tests.some(hasFailed) ? run : whole;
  }

  private chooseSuspects(tests: TestResult[]): Choice | undefined {
    // One that no longer loads has been taken out, and proves nothing.
    const suspects = this.baseFiles.filter(
      ({ file, blob, keepsExpectations }) => !keepsExpectations && !(blob && this.overlay[file] === null),
    );
    if (suspects.length === 0) return undefined;
    const files = this.testsThatLoad(suspects);
    // A test that is itself as it was may still call a helper that is not.
    const areAllTests = suspects.every(({ file }) => tests.some((test) => test.file === file));
    const skipping = suspects.flatMap(({ file, keptLines = [] }) => {
      const text = areAllTests && files && this.overlay[file] && this.withSkipped(file, keptLines);
      return text ? [[file, text]] : [];
    });
    return { files, overlay: { ...this.overlay, ...Object.fromEntries(skipping) } };
  }

  private testsThatLoad(baseFiles: BaseFile[]): string[] | undefined {
    if (baseFiles.some(({ isConfig }) => isConfig)) return undefined;
    const edited = baseFiles.map(({ file }) => ownerOfSnapshot(file));
    const traces = Object.values(this.context.baseline()?.traces ?? {});
    // Today's trace knows nothing of a helper that is gone, nor of a runner whose test files share their state.
    const usersOf = (file: string) => {
      if (baseFiles.some((one) => one.file === file && one.isSource)) return [file];
      const isTraced = traces.length > 0 && traces.every((trace) => isolatesFiles(trace ?? undefined));
      const users = isTraced ? traces.flatMap((trace) => testsThatUse(trace ?? undefined, [file]) ?? []) : [];
      return looksLikeUnitTest(file) ? [file, ...users] : users;
    };
    const users = unique(edited).map(usersOf);
    const files = users.every(({ length }) => length > 0)
      ? unique(users.flat()).filter((file) => this.overlay[file] !== null)
      : [];
    return files?.length ? files : undefined;
  }

  /** Old tests seldom fail, so the run of the suspects, which comes next, can most often be told beforehand. */
  private async run(): Promise<OldRun> {
    const { mutation, suites } = this.context.check;
    const today = this.context.baseline();
    const ahead =
      mutation &&
      today?.tests &&
      !this.restoresConfig &&
      mayRunTwice(suites, today) &&
      this.chooseSuspects(today.tests);
    const both = [
      this.runOnce({ files: this.files, overlay: this.overlay }),
      ahead && this.runOnce(ahead),
    ] as const;
    await Promise.allSettled(both);
    return both[0];
  }

  private async runAnew(
    { files, overlay }: Choice,
    { retries = this.context.check.retries ?? 0, coverage = true } = {},
  ): Promise<OldRun> {
    const { args } = this.context.check;
    const options = { coverage, files: files?.filter((file) => overlay[file] !== null), args };
    this.suites ??= await this.findOldSuites();
    const run = await runSuites(this.suites, retries, (suite) =>
      runInCopy(this.context, suite, overlay, options),
    );
    return { ...run, tests: run.tests ?? [], overlay, files };
  }

  /** A context in which the old tests, as `run` has shown them, are the ones that faults are tried on. */
  contextOf(run: OldRun): CheckContext {
    const { context, suites = context.check.suites } = this;
    const { overlay, files } = run;
    return {
      ...context,
      check: { ...context.check, suites },
      overlay: { ...context.overlay, ...overlay },
      only: files?.filter((file) => overlay[file] !== null),
      baseline: () => run,
      creditors: () => [],
    };
  }

  /**
   * Runs them until none fails. A file that does not load still runs the top of what it imports, and a test
   * that fails takes paths that it never took at the base, so neither may count. Skipping a test by its
   * line keeps its neighbours; where that does not work, the whole file goes.
   */
  async withoutFailing(first: OldRun): Promise<OldRun> {
    let run = first;
    for (const skipsByLine of [true, false]) {
      const failing = groupBy(run.tests.filter(hasFailed), ({ file }) => file);
      for (const [file, tests] of failing) {
        if (!file) continue;
        const skipped = this.withSkipped(file, skipsByLine ? tests.map(({ line = 0 }) => line) : []);
        // Other tests need the code around in-source tests.
        const code = withoutTests(file, this.textOf(file));
        this.overlay[file] = skipped ?? (code === this.textOf(file) ? null : code);
        if (!skipped) this.files = this.files?.filter((other) => other !== file);
      }
      if (this.files?.every((file) => this.overlay[file] === null)) this.files = undefined;
      if ([...failing.keys()].some(Boolean)) run = await this.run();
    }
    return run;
  }

  private textOf(file: string): string {
    return String(this.overlay[file] ?? this.context.folder.workspace.read(file) ?? '');
  }

  private withSkipped(file: string, lines: number[]): string | null {
    const text = this.textOf(file);
    const skipped = withSkippedTests(file, text, lines);
    return skipped === text ? null : skipped;
  }

  /** A restored script or config may run the tests in another way than today's. */
  private async findOldSuites(): Promise<Suite[]> {
    const { suites } = this.context.check;
    const areScripts = suites.every(({ cut, source }) => !cut && !source.includes('#targets.'));
    if (!this.restoresConfig || !areScripts) return suites;
    const found = await inCopy(
      this.context,
      { overlay: { ...this.context.overlay, ...this.overlay } },
      async ({ folder }) => findSuites(folder, {}),
    );
    return found.length > 0
      ? found.map((old) => ({ ...old, env: { ...suites[0]?.env, ...old.env } }))
      : suites;
  }
}
