import { memoize, Tokens, type Dependencies } from '@codedecay/core';
import { digestOfOverlay } from '../lanes/warm-key';
import type { Tester } from '../context';
import type { Overlay } from '../copy/copy';
import { keyOfTest, type Fault, type Outcome, type TestName } from '../faults/fault';
import { shortDigest } from '../trace/inputs';
import { dependenciesIn, idOfSuite } from '../trace/trace';
import type { Memory } from './memory';

/** An outcome, with digests in the place of tests and their files. */
interface Result extends Pick<Outcome, 'status'> {
  /** A digest of all that it rests on. */
  basis: string;
  tests?: string[];
  files?: string[];
  isByCompiler?: boolean;
  /** For a test: how many faults it has passed, where it notices none. */
  passes?: number;
}

const MOST_RESULTS = 20_000;
const digestOfTest = (test: TestName) => shortDigest(keyOfTest(test)).slice(0, 10);
const digestOfFile = (file: string) => shortDigest(file).slice(0, 10);

/** What one suite has made of faults in earlier runs, as far as today's trace shows that it still holds. */
export class Recall {
  private readonly results: Record<string, Result>;
  private readonly passed: Map<string, TestName>;
  private readonly files: Map<string, string>;
  private readonly tokensOf = memoize((file: string) => new Tokens(file, this.textOf(file)));

  private readonly digestOf = memoize(({ loads, reads }: Dependencies) => {
    const { files = [], digests = [] } = this.tester.trace ?? {};
    const loaded = loads.map((at) => [files[at], this.memory.meaningOf(files[at] ?? '') ?? digests[at]]);
    return shortDigest(JSON.stringify([loaded, reads.map((at) => [files[at], digests[at]])]));
  });

  constructor(
    private readonly memory: Memory,
    private readonly tester: Tester,
    overlay: Overlay,
    private readonly textOf: (file: string) => string,
  ) {
    const { context, suite, trace, tests, only } = tester;
    const name = shortDigest(
      JSON.stringify([context.check.project, idOfSuite(suite), digestOfOverlay(overlay), only]),
    );
    this.results = memory.page<Result>(name, trace?.settings.flatMap((at) => trace.files[at] ?? []) ?? []);
    for (const old of Object.keys(this.results).slice(0, -MOST_RESULTS)) delete this.results[old];

    // A kill counts again only if its test has passed in this run. A file that did not load is named by its path.
    const passed = tests.filter(({ status }) => status === 'passed');
    const whole: TestName[] = [
      { name: suite.name },
      ...passed.flatMap(({ file }) => (file ? { name: file, file } : [])),
    ];
    this.passed = new Map(
      [...whole, ...passed].map((test) => [digestOfTest(test), { name: test.name, file: test.file }]),
    );
    this.files = new Map(tests.flatMap(({ file }) => (file ? [[digestOfFile(file), file] as const] : [])));
  }

  /** `users` are the test files that may notice the fault today. */
  outcomeOf(fault: Fault, users: string[] | undefined): Outcome | undefined {
    const result = this.results[this.nameOf(fault)];
    if (!result) return undefined;
    const { status, isByCompiler } = result;
    const tests = result.tests?.flatMap((digest) => this.passed.get(digest) ?? []);
    const files = result.files?.flatMap((digest) => this.files.get(digest) ?? []);
    if (tests?.length !== result.tests?.length) return undefined;
    const outcome: Outcome =
      status === 'killed'
        ? { status, killers: tests ?? [], isByCompiler }
        : status === 'survived'
          ? { status, files, ranBy: tests }
          : status === 'undecided'
            ? { status, doubt: 'budget', hasPassedReloads: true }
            : { status };
    const holds = result.basis === this.basisOf(outcome, users, result.basis.startsWith('cut '));
    return holds ? outcome : undefined;
  }

  /** What cannot be traced whole is kept only with `isCut`, for the run that goes on with the same files. */
  keep(
    fault: Fault,
    users: string[] | undefined,
    given: Outcome,
    { isTraced, isCut }: { isTraced: boolean; isCut: boolean },
  ): void {
    const [name, outcome] = [this.nameOf(fault), this.withKnownKillers(given)];
    delete this.results[name];
    const basis =
      (isTraced ? this.basisOf(outcome, users, false) : undefined) ??
      (isCut ? this.basisOf(outcome, users, true) : undefined);
    const isOpen = outcome.status === 'undecided' ? !outcome.hasPassedReloads : outcome.status === 'unloaded';
    if (!basis || isOpen) return;
    const tests =
      outcome.status === 'killed'
        ? outcome.killers
        : outcome.status === 'survived'
          ? outcome.ranBy
          : undefined;
    this.results[name] = {
      status: outcome.status,
      basis,
      tests: tests?.map(digestOfTest),
      files: outcome.status === 'survived' ? outcome.files?.map(digestOfFile) : undefined,
      isByCompiler: outcome.status === 'killed' ? outcome.isByCompiler : undefined,
    };
  }

  save(): void {
    this.memory.save();
  }

  /** Whether a test was found idle, while its file depends on the same as then. */
  passesOf(test: TestName): Pick<Result, 'passes'> | undefined {
    const result = this.results[`t${digestOfTest(test)}`];
    return result?.basis === this.basisOfTest(test) ? result : undefined;
  }

  keepPasses(test: TestName, passes: number | undefined): void {
    const basis = this.basisOfTest(test);
    if (basis) this.results[`t${digestOfTest(test)}`] = { status: 'survived', basis, passes };
  }

  /** No later run could see an error outside any test "pass". Where it is the only killer, the suite stands for it. */
  private withKnownKillers(outcome: Outcome): Outcome {
    if (outcome.status !== 'killed') return outcome;
    const killers = outcome.killers.filter((test) => this.passed.has(digestOfTest(test)));
    if (killers.length > 0) return { ...outcome, killers };
    const isStray = outcome.killers.every(({ file }) => !file);
    return isStray ? { ...outcome, killers: [{ name: this.tester.suite.name }] } : outcome;
  }

  private basisOfTest({ file = '' }: TestName): string | undefined {
    return this.basisOf({ status: 'survived' }, [file], false);
  }

  /** It stays the same when only comments move the fault. */
  private nameOf({ file, edits }: Fault): string {
    const tokens = this.tokensOf(file);
    const places = edits.map(({ start, end, text }) => [tokens.startAt(start), tokens.endAt(end), text]);
    return `f${shortDigest(JSON.stringify([file, tokens.digest, places]))}`;
  }

  /** A kill rests on its own test file, and anything else on every one that may notice the fault. */
  private basisOf(outcome: Outcome, users: string[] | undefined, isCut: boolean): string | undefined {
    const { trace } = this.tester;
    const killers = outcome.status === 'killed' ? outcome.killers.map(({ file }) => file ?? '') : [];
    const testFiles =
      killers.length > 0 && killers.every((file) => trace?.tests[file]) ? [...new Set(killers)] : users;
    const dependencies = trace ? dependenciesIn(trace, testFiles) : [];
    if (!isCut && (!trace || dependencies.some(({ isPartial, isShared }) => isPartial || isShared)))
      return undefined;

    // A compiler reads types, and a build its sources, which no test loads.
    const isCompiled =
      outcome.status === 'killed'
        ? outcome.isByCompiler
        : outcome.status === 'invalid' || Boolean(trace?.typeTests.length);
    const isBuilt = dependencies.some(({ loads }) => loads.some((at) => !trace?.digests[at]));
    const whole = isCut || isCompiled || isBuilt ? this.memory.wholeDigest() : '';
    const digest = shortDigest(
      JSON.stringify([testFiles, dependencies.map(this.digestOf), trace?.variables, whole]),
    );
    return isCut ? `cut ${digest}` : digest;
  }
}
