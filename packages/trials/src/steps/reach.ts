import { groupBy, memoize, stemOf, sum, unique } from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import type { Overlay } from '../copy/copy';
import type { Fault, Outcome, TestName } from '../faults/fault';
import { probeOf, TURN, withProbe, withSwitches } from '../faults/switches';
import type { HookEvent } from '../hook/events';
import { isolatesFiles, isRead, runsElsewhere } from '../trace/trace';
import type { Selection } from './attempt';
import type { Experiment } from './experiment';

/** Stands for a test file, or for a test within one, that the hook could not name. */
export const UNNAMED = '';
export const OUTSIDE_TESTS = -1;

/** Which tests run the code of which faults, as a run with all switches off has shown. */
export class Reach {
  /** The faults' files, with their switches. */
  readonly switched: Overlay = {};
  readonly numbers = new Map<Fault, number>();
  readonly switchable = new Set<Fault>();
  readonly lasting = new Set<Fault>();
  /** The test files that have passed with the switches in, with the names of their process's tests where known. */
  readonly surveyed = new Map<string, string[]>();
  /** Every test file has. */
  isWhole = false;
  /** By a switch's number and a test file: the tests that have passed it. */
  private readonly hits = memoize<number, Map<string, Set<number>>>(() => new Map());

  /** By source file: what its text with these very switches says when it is loaded. */
  private readonly probes = new Map<string, number>();

  readonly costOf = memoize((file: string) =>
    sum(this.testsByFile.get(file) ?? [], ({ durationMs = 0 }) => durationMs),
  );
  readonly slowestIn = memoize((file: string) =>
    (this.testsByFile.get(file) ?? []).reduce((most, { durationMs = 0 }) => Math.max(most, durationMs), 0),
  );
  private readonly testsByFile;
  /** The test files that run some code of a source file in a test. */
  private readonly testersOf = memoize((source: string) => {
    const hits = [...this.numbers].flatMap(([{ file }, number]) =>
      file === source ? [...this.hits(number)] : [],
    );
    return new Set(hits.flatMap(([file, tests]) => (Math.max(...tests) > OUTSIDE_TESTS ? file : [])));
  });

  constructor(
    private readonly experiment: Experiment,
    faults: Fault[],
  ) {
    this.testsByFile = groupBy(experiment.tester.tests, ({ file }) => file);
    let count = 0;
    for (const [file, own] of experiment.tester.trace || experiment.can('reload')
      ? groupBy(faults, (fault) => fault.file)
      : []) {
      const source = experiment.setting.sourceOf(file);
      const switched = withSwitches(file, source.text, own, () => count++);
      if (!switched) continue;
      const probe = probeOf(file + switched.text);
      const bytes = source.encode(withProbe(file, switched.text, probe));
      if (!bytes) continue;
      this.probes.set(file, probe);
      this.switched[file] = bytes;
      for (const [fault, number] of switched.numbers) this.numbers.set(fault, number);
      for (const fault of switched.switchable) this.switchable.add(fault);
      for (const fault of switched.lasting ?? []) this.lasting.add(fault);
    }
  }

  /** As `switched`, but these test files meet no switch other than this fault's. Loops keep their guards. */
  bareFor(testFiles: string[], fault: Fault): Overlay {
    const { setting, usersOf } = this.experiment;
    const numberOf = (one?: Fault) => (one && this.numbers.get(one)) ?? TURN;
    const bare = { ...this.switched };
    const isUsed = (file: string) => usersOf(file)?.some((user) => testFiles.includes(user)) ?? true;
    for (const file of Object.keys(bare).filter(isUsed)) {
      const source = setting.sourceOf(file);
      const own = file === fault.file ? [fault] : [];
      const { text } = withSwitches(file, source.text, own, numberOf, { isOn: true }) ?? source;
      const bytes = source.encode(text);
      if (bytes) bare[file] = bytes;
    }
    return bare;
  }

  note(events: HookEvent[], testFilesOf: (event: HookEvent) => string[]): void {
    for (const event of events.filter(({ kind }) => kind === 'reach')) {
      const byFile = this.hits(Number(event.value));
      for (const file of testFilesOf(event))
        byFile.set(file, (byFile.get(file) ?? new Set<number>()).add(event.test ?? OUTSIDE_TESTS));
    }
  }

  /** Takes what some files of one process reach each by itself. What none does alone stays with all. */
  narrow(byFile: Map<string, Set<string>>): void {
    for (const number of this.numbers.values()) {
      const others = [...byFile].filter(([, hits]) => !hits.has(String(number)));
      if (others.length < byFile.size) for (const [file] of others) this.hits(number).delete(file);
    }
  }

  /** Whether a test file has got today's text of each file that it loads. A warm compiler may hold an older one. */
  hasLoaded(testFile: string, events: HookEvent[]): boolean {
    const { trace } = this.experiment.tester;
    const loads = trace?.tests[testFile]?.loads.map((at) => trace.files[at]) ?? [];
    return [...this.probes.keys()].every((file) => !loads.includes(file) || this.isLoadedIn(events, file));
  }

  isLoadedIn(events: HookEvent[], file: string): boolean {
    return events.some(({ kind, value }) => kind === 'reach' && value === this.probes.get(file));
  }

  testsIn(testFile: string, fault: Fault): Set<number> | undefined {
    return this.hits(this.numbers.get(fault) ?? NaN).get(testFile);
  }

  /** The test files that were seen to run a fault's code, the likeliest to kill it first. */
  seenFor(fault: Fault): string[] {
    return this.likeliestFirst([...this.hits(this.numbers.get(fault) ?? NaN).keys()].filter(Boolean), [
      fault.file,
    ]);
  }

  /** The test files that a fault has to pass in order to survive. */
  judgesOf(fault: Fault): Selection {
    const { trace, only } = this.experiment.tester;
    const users = this.experiment.usersOf(fault.file);
    if (!this.numbers.has(fault) || this.testsIn(UNNAMED, fault)) return users;
    if (!isolatesFiles(trace))
      return this.isWhole && !isRead(trace, fault.file) ? this.withSharers(this.seenFor(fault)) : only;
    const unknown = (users ?? []).filter(
      (file) => !this.surveyed.has(file) || isRead(trace, fault.file, [file]),
    );
    return unique([...this.seenFor(fault), ...unknown]);
  }

  /** A test may notice a fault only by state that goes to another file of its process, or comes from one. */
  private withSharers(testFiles: string[]): Selection {
    const { suite, only } = this.experiment.tester;
    const { processOf = () => '' } = runnerOf(suite);
    if (testFiles.length === 0) return [];
    if (this.surveyed.size === 0) return only;
    const processes = new Set(testFiles.map(processOf));
    const others = [...this.surveyed.keys()].filter(
      (file) => processes.has(processOf(file)) && !testFiles.includes(file),
    );
    return [...testFiles, ...others];
  }

  survivalOf(fault: Fault): Outcome {
    const { trace, only } = this.experiment.tester;
    const judges = this.judgesOf(fault);
    // Outside Node every test file is a judge, which does not show that it runs the fault.
    const isElsewhere = runsElsewhere(trace, judges);
    const isAll = isolatesFiles(trace)
      ? isElsewhere && judges?.length === Object.keys(trace.tests).length
      : judges?.length === this.surveyed.size;
    const ranBy = this.testsOf(fault) ?? (isElsewhere ? [] : undefined);
    return { status: 'survived', files: (isAll ? only : judges)?.toSorted(), ranBy };
  }

  /** The tests that run a fault's code, or else their files. */
  private testsOf(fault: Fault): TestName[] | undefined {
    const tests = this.seenFor(fault)
      .sort()
      .flatMap((file) =>
        [...(this.testsIn(file, fault) ?? [])]
          .sort((a, b) => a - b)
          .flatMap((at) => {
            const name = this.surveyed.get(file)?.[at];
            return name === undefined ? [] : { name, file };
          }),
      );
    const named = tests.length > 0 ? tests : this.filesNear(fault).map((file) => ({ name: file, file }));
    return named.length > 0 ? named : undefined;
  }

  /** All files of a process meet what runs at load. Those whose tests run the same source say more. */
  private filesNear(fault: Fault): string[] {
    const seen = this.seenFor(fault);
    const near = seen.filter((file) => this.testersOf(fault.file).has(file));
    return near.length > 0 && !isolatesFiles(this.experiment.tester.trace) ? near : seen;
  }

  /** A test file that is named after the source comes first, and then the quick ones. */
  likeliestFirst(testFiles: string[], sources: string[]): string[] {
    const stems = new Set(sources.map(stemOf));
    const rankOf = (file: string) => (stems.has(stemOf(file)) ? 0 : 1);
    return testFiles.toSorted((a, b) => rankOf(a) - rankOf(b) || this.costOf(a) - this.costOf(b));
  }
}
