import { groupBy, memoize, stemOf, sum } from '@codedecay/core';
import { canSelect } from '../suites';
import { attempt, type Attempt, type Tester } from './attempt';
import { Controls } from './controls';
import { applyEdits, overlap, placeOf, type Fault, type Outcome } from './fault';
import { loadSpotsOf, Probes } from './probes';
import { survey, type Reach, type Survey, type TextOf } from './reach';

/** Some test files, or the whole suite. */
type Selection = string[] | undefined;
type Planted = Attempt & { isLoaded?: boolean };

/** A fault's tests may take twice as long as they do without it, and this much more. */
const SLACK_MS = 5000;
/** No language compiles this. */
const NONSENSE = ')( ][ }{\n';

/** Tries faults through one suite's own command. */
export class SuiteTrials {
  readonly controls: Controls;
  private surveyed?: Survey;
  private surveyedPlaces = new Set<string>();
  /** By source file: its faults mostly fall to the same tests. */
  private readonly lastKiller = new Map<string, string | undefined>();
  private readonly loads = memoize(async (file: string) => {
    const { failing } = await attempt(this.tester, { [file]: NONSENSE });
    return failing.some((test) => this.controls.isSteady(test));
  });

  constructor(
    readonly tester: Tester,
    private readonly textOf: TextOf,
  ) {
    this.controls = new Controls(tester);
  }

  /** The suite's run with no fault. Absent until `survey` has made it. */
  get baseline(): Attempt | undefined {
    return this.surveyed?.run;
  }

  /** Finds the tests that reach the faults. It comes before any of them is tried. */
  async survey(faults: Fault[]): Promise<void> {
    if (faults.every((fault) => this.surveyedPlaces.has(placeOf(fault)))) return;
    this.surveyed = await survey(this.tester, this.controls, faults, this.textOf);
    this.surveyedPlaces = new Set(faults.map(placeOf));
  }

  /** Groups faults that a tool saw survive, such that no test runs two of one group. */
  batches(faults: Fault[], trustsTool: boolean): Fault[][] {
    const clash = (a: Fault, b: Fault) => {
      const [one, other] = [a, b].map((fault) => this.reachOf(fault)) as [Reach, Reach];
      const shares = (some: string[] = [], more: string[] = []) => some.some((item) => more.includes(item));
      const sharesFile = one.isOpen || other.isOpen || shares(one.files, other.files);
      return overlap(a, b) || (trustsTool ? shares(a.survivedIn, b.survivedIn) : sharesFile);
    };
    const groups: Fault[][] = [];
    const isSuspect = (fault: Fault) => fault.survivedIn && typeof this.reachOf(fault) === 'object';
    for (const fault of faults) {
      const fits = (group: Fault[]) => group.every((other) => isSuspect(other) && !clash(fault, other));
      const group = isSuspect(fault) && groups.find(fits);
      if (group) group.push(fault);
      else groups.push([fault]);
    }
    return groups;
  }

  /** The outcome that all of them share, if they survive together. */
  async tryTogether(faults: Fault[]): Promise<((fault: Fault) => Outcome) | undefined> {
    const selections = faults.map((fault) => this.allThatReach(this.reachOf(fault) as Reach));
    const files = selections.every(Boolean) ? [...new Set(selections.flat() as string[])].sort() : undefined;
    if (!faults.every(({ file }) => this.surveyed?.hearsLoad(file))) return undefined;
    const { failing, isTimedOut, isLoaded } = await this.plant(faults, files, this.limitFor(this.baseline));
    if (failing.length > 0 || isTimedOut || !isLoaded) return undefined;
    return (fault) => ({ status: 'survived', files: selections[faults.indexOf(fault)] });
  }

  async tryOne(fault: Fault): Promise<Outcome> {
    const reach = this.reachOf(fault);
    if (typeof reach === 'string') return { status: reach };
    const all = this.allThatReach(reach);
    const first = fault.survivedIn ? [] : this.likeliest(fault, reach);
    const early = first.length > 0 && first.length !== all?.length && (await this.verdictOf(fault, first));
    if (early && early.status !== 'survived' && early.status !== 'undecided') return early;

    const outcome = await this.verdictOf(fault, all);
    if (outcome?.status !== 'survived')
      return outcome ?? (await this.verdictOf(fault, undefined)) ?? UNLOADED;
    const isLoaded = this.surveyed?.hearsLoad(fault.file) || (await this.loads(fault.file));
    return isLoaded ? outcome : UNLOADED;
  }

  /** Nothing comes back where these files show nothing, and the whole suite has to. */
  private async verdictOf(fault: Fault, files: Selection): Promise<Outcome | undefined> {
    let run = await this.plant([fault], files, this.limitFor(this.baseline));
    // A busy machine makes timeouts too, so one counts only when it repeats against a fresh measure.
    if (run.isTimedOut && !fault.hasTimedOut)
      run = await this.plant([fault], files, this.limitFor(await this.controls.anew(files)), true);
    if (run.isTimedOut) return { status: 'timeout' };
    if (run.failing.length === 0) return run.isLoaded === false ? undefined : { status: 'survived', files };

    await this.controls.of(files);
    if (files && this.controls.needsWholeSuite) return undefined;
    const killers = run.failing.filter((test) => this.controls.isSteady(test));
    if (killers.length === 0) return { status: 'undecided', doubt: 'unsteady' };
    // A module that throws while it loads has been noticed. One that does not compile has not.
    if (!(run.isLoaded ?? killers.some(({ status }) => status === 'failed'))) return { status: 'invalid' };
    this.lastKiller.set(fault.file, killers[0]?.file);
    return { status: 'killed', killers: killers.map(({ name, file }) => ({ name, file })) };
  }

  private async plant(faults: Fault[], files: Selection, limitMs: number, isOwed = false): Promise<Planted> {
    const probes = new Probes(this.tester);
    const byFile = [...groupBy(faults, ({ file }) => file)];
    const isHeard = byFile.every(([file]) => this.surveyed?.hearsLoad(file));
    const overlay = byFile.map(([file, own], probe) => {
      const edits = own.flatMap((fault) => fault.edits);
      const text = applyEdits(this.textOf(file), edits);
      const tops = isHeard ? loadSpotsOf(file, text).flatMap((spot) => probes.at(spot, probe)) : [];
      return [file, applyEdits(text, tops)];
    });
    const run = await attempt(this.tester, Object.fromEntries(overlay), { files, limitMs, isOwed });
    const heard = new Set(probes.hits().map(({ probe }) => probe));
    return { ...run, isLoaded: isHeard ? heard.size === byFile.length : undefined };
  }

  private reachOf(fault: Fault): ReturnType<Survey['reachOf']> {
    return this.surveyed?.reachOf(fault) ?? { files: [], isOpen: true };
  }

  private get canSelect(): boolean {
    return canSelect(this.tester.suite) && !this.controls.needsWholeSuite;
  }

  private allThatReach({ files, isOpen }: Reach): Selection {
    return this.canSelect && !isOpen ? files : undefined;
  }

  /** Starting a runner costs as much as a small file's tests, so two files are not worth two starts. */
  private likeliest({ file }: Fault, { files, isOpen }: Reach): string[] {
    if (!this.canSelect) return [];
    const tests = groupBy(this.baseline?.tests ?? [], (test) => test.file);
    if (files.length === 0)
      return [...tests.keys()].flatMap((path) => (path && stemOf(path) === stemOf(file) ? path : []));
    if (files.length <= 2) return files;
    const costOf = (path: string) => sum(tests.get(path) ?? [], ({ durationMs = 0 }) => durationMs);
    const best =
      files.find((path) => path === this.lastKiller.get(file)) ??
      files.find((path) => stemOf(path) === stemOf(file));
    return best
      ? [best]
      : isOpen
        ? files
        : files
            .toSorted((a, b) => costOf(a) - costOf(b))
            .slice(0, 2)
            .sort();
  }

  private limitFor(measure?: Attempt): number {
    return Math.round(2 * (measure?.durationMs ?? 0) + SLACK_MS);
  }
}

const UNLOADED: Outcome = { status: 'unloaded' };
