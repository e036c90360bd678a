import {
  combineResults,
  findSuites,
  hasFailed,
  trial,
  withRetries,
  type CollectContext,
  type Overlay,
  type SuiteResult,
} from '@codedecay/adapters';
import { gitBytes, groupBy, type BaseFile, type Suite, type TestResult } from '@codedecay/core';

export type OldRun = SuiteResult & { tests: TestResult[] };

/** The merge base's tests, to be tried on today's source. */
export class OldTests {
  readonly overlay: Overlay;
  private suites?: Suite[];

  constructor(
    private readonly context: CollectContext<unknown>,
    readonly baseFiles: BaseFile[],
  ) {
    const contentOf = ({ file, blob }: BaseFile) =>
      blob ? gitBytes(context.folder.workspaceRoot, ['cat-file', '--filters', `--path=${file}`, blob]) : null;
    this.overlay = Object.fromEntries(baseFiles.map((baseFile) => [baseFile.file, contentOf(baseFile)]));
    for (const [file, lines] of Object.entries(context.bridges ?? {}))
      this.overlay[file] = `${context.folder.workspace.read(file) ?? ''}${lines}\n`;
  }

  get restoresConfig(): boolean {
    return this.baseFiles.some(({ isConfig }) => isConfig);
  }

  /** Runs them with coverage: all, or only these files. */
  async run(files?: string[]): Promise<OldRun> {
    const { args, retries = 0 } = this.context.check;
    const results = [];
    for (const suite of (this.suites ??= await this.findOldSuites()))
      results.push(
        await withRetries(suite.name, retries, () =>
          trial(this.context, suite, this.overlay, { coverage: true, files, args }),
        ),
      );
    const { tests = [], ...rest } = combineResults(results);
    return { tests, ...rest };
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
        if (file) this.overlay[file] = skipsByLine ? this.withSkipped(file, tests) : null;
      }
      if ([...failing.keys()].some(Boolean)) run = await this.run();
    }
    return run;
  }

  private withSkipped(file: string, failing: TestResult[]): string | null {
    const text = String(this.overlay[file] ?? this.context.folder.workspace.read(file) ?? '');
    const skipped = text
      .split('\n')
      .map((line, at) =>
        failing.some((test) => test.line === at + 1)
          ? line.replace(/\b(it|test)(?=\s*[.(])/, '$1.skip')
          : line,
      )
      .join('\n');
    return skipped === text ? null : skipped;
  }

  /** A restored script or config may run the tests in another way than today's. */
  private async findOldSuites(): Promise<Suite[]> {
    const { suites } = this.context.check;
    const areScripts = suites.every(({ cut, source }) => !cut && !source.includes('#targets.'));
    if (!this.restoresConfig || !areScripts) return suites;
    const found = await this.context.inMirror(this.overlay, async ({ folder }) =>
      findSuites(folder, {}, { runners: 'all' }),
    );
    return found.length > 0
      ? found.map((old) => ({ ...old, env: { ...suites[0]?.env, ...old.env } }))
      : suites;
  }
}
