import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  createPathResolver,
  Folder,
  isScript,
  relativeInside,
  type PathResolver,
  type Suite,
} from '@codedecay/core';
import {
  hasFailed,
  runSuite,
  type SuiteContext,
  type SuiteOptions,
  type SuiteResult,
} from '@codedecay/suites';
import type { Difference, FolderEntry } from '../copy/tree';
import { valuesOf, type HookEvent, type HookSettings, type Phase } from '../hook/events';
import type { HookedContext } from '../context';
import { Copy, type Overlay } from '../copy/copy';
import { ownFolders } from '../copy/home';
import { cacheFolder, remove, type Place } from '../copy/places';
import { HookLog } from '../hook/hook-log';
import { talksToOthers, type Site } from '../trace/trace';
import { WarmRunner } from './warm-runner';

export interface Guarding extends Pick<
  HookSettings,
  'hasMetFault' | 'fault' | 'mayStartAny' | 'isConfined' | 'refusesShared'
> {
  allowed?: Iterable<string>;
}

export interface StartOptions extends SuiteOptions {
  /** How often the tests run while they pass. Each run finds what the one before has left. */
  times?: number;
}

interface WarmOptions extends Pick<Guarding, 'refusesShared'> {
  key: string;
  limitMs: number;
  signal: AbortSignal;
  phase?: Phase;
}

/** What a warm runner was started for. It serves whoever asks for the same. */
export interface Warmth {
  key: string;
  runner: WarmRunner;
  /** The files that it has loaded before any test, and will not load again. */
  preloaded: Set<string>;
  /** Whether tests have talked to a server that its global set-up has started, and that remembers them. */
  hasServed(events: HookEvent[]): boolean;
}

/** Tests that ran beside others have reached for a fixed port, a server that they did not start, or a file outside. */
export class SharedUse extends Error {}

/** One copy, in which one trial runs at a time, with the runner that is warm in it. */
export class Lane {
  readonly copy: Copy;
  readonly site: Site;
  warmth?: Warmth;
  readonly log: HookLog;
  /** Our own files for the current start of a runner. */
  private readonly out: string;
  private readonly cache = cacheFolder();
  /** What runs in it must share nothing. */
  private refusesShared?: boolean;

  constructor(
    private readonly place: Place,
    original: string,
    start: FolderEntry,
  ) {
    this.copy = new Copy(place.path, original, start);
    this.site = { root: this.copy.root, ours: [place.path, this.cache] };
    this.out = join(place.path, 'run', 'out');
    this.log = new HookLog(join(place.path, 'run', 'hook'));
  }

  /** Makes it the workspace with this overlay and no runner, and gives a check's context there. */
  async enter<Context extends SuiteContext>(context: Context, overlay: Overlay): Promise<Context> {
    await this.warmth?.runner.stop();
    this.warmth = this.refusesShared = undefined;
    this.copy.startOver();
    this.copy.lay(overlay);
    this.log.clear();
    remove(this.out);
    mkdirSync(this.out, { recursive: true });
    return this.placed(context);
  }

  private placed<Context extends SuiteContext>(context: Context): Context {
    const { root } = this.copy;
    const folder = new Folder(root).at(context.folder.root);
    const exists = (file: string) => folder.workspace.isFile(file);
    return {
      ...context,
      folder,
      scratch: this.out,
      resolve: createPathResolver(root, folder.root),
      ownFiles: () => context.ownFiles().filter(exists),
      sourceFiles: () => context.sourceFiles().filter(exists),
      run: (command, options) => context.run(command, { root, cwd: folder.path(), ...options }),
    };
  }

  /** What gives a command the lane's own home and temporary folder, and puts it under the hook. */
  guard(suite: Suite | undefined, { allowed = [], ...settings }: Guarding, tmp = this.copy.tmp) {
    const { root, home, original, place } = this.copy;
    this.log.allow(allowed);
    const inCopy = (value?: string) => {
      const inside = value?.startsWith(original) ? relativeInside(original, value) : undefined;
      return inside && !/venv/.test(inside) && existsSync(join(root, inside)) ? join(root, inside) : value;
    };
    return (env: NodeJS.ProcessEnv) =>
      this.log.withHook(
        {
          NODE_COMPILE_CACHE: join(this.cache, 'node'),
          ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, inCopy(value)])),
          ...ownFolders(home, tmp),
        },
        suite,
        {
          own: [root, home, this.copy.tmp],
          caches: [join(place, 'run'), this.cache],
          isCopy: true,
          original,
          refusesShared: this.refusesShared,
          ...settings,
        },
      );
  }

  /** Runs tests through the suite's own command. */
  async start(
    context: HookedContext,
    suite: Suite,
    overlay: Overlay,
    options: StartOptions & Guarding,
  ): Promise<SuiteResult> {
    const { hasMetFault, fault, allowed, isConfined, refusesShared, times = 1, ...rest } = options;
    const inside = await this.enter(context, overlay);
    this.refusesShared = refusesShared;
    const finishEnv = this.guard(suite, { hasMetFault, fault, allowed, isConfined });
    for (let run = 1; ; run++) {
      const result = await runSuite(inside, suite, { ...rest, cache: this.cache, finishEnv });
      if (run === times || result.failure || result.tests?.some(hasFailed)) return result;
    }
  }

  /** Runs the steps that come before a suite's tests, and no test. Tells whether they have passed. */
  async build(
    context: HookedContext,
    suite: Suite,
    hasMetFault: boolean,
    timeoutMs: number,
  ): Promise<boolean> {
    const { status } = await this.placed(context).run(suite.before.join(' && '), {
      ...{ cwd: this.pathOf(suite.cwd), env: suite.env, timeoutMs, isUnlisted: true },
      finishEnv: this.guard(suite, { hasMetFault }),
    });
    return status === 'passed';
  }

  /** Starts the suite's runner to stay. Nothing comes back where it does not. */
  async warmUp(
    context: HookedContext,
    suite: Suite,
    overlay: Overlay,
    { key, limitMs, signal, phase = 'clean', refusesShared }: WarmOptions,
  ): Promise<Warmth | undefined> {
    const inside = await this.enter(context, overlay);
    this.refusesShared = refusesShared;
    this.log.enter(phase);
    const ownTmp = join(this.out, 'tmp');
    mkdirSync(ownTmp);
    const runner = await WarmRunner.create(join(this.out, 'socket'), (address, stop) =>
      runSuite(inside, suite, {
        ...{ args: context.check.suiteArgs, cache: this.cache, warm: { address, tmp: this.copy.tmp } },
        ...{ timeoutMs: Infinity, isUnlisted: true, signal: AbortSignal.any([stop, signal]) },
        finishEnv: this.guard(suite, { isConfined: true }, ownTmp),
      }),
    );
    const isUp = await runner.start(limitMs);
    const warmth: Warmth = (this.warmth = { key, runner, preloaded: new Set(), hasServed: () => false });
    const atStart = this.events(context);
    if (!isUp) return undefined;
    this.copy.keepAsIs(runner.hello.caches);
    warmth.preloaded = new Set(
      valuesOf(atStart, 'load', 'setting').flatMap((path) => this.fileAt(path) ?? []),
    );
    // Nobody sees where another program listens.
    const [addresses, hasProgram] = [valuesOf(atStart, 'serve'), valuesOf(atStart, 'program').length > 0];
    warmth.hasServed = (events) =>
      valuesOf(events, 'connect').some((address) => addresses.includes(address)) ||
      (hasProgram && talksToOthers(events));
    return warmth;
  }

  isWarmFor(key: string | undefined): boolean {
    return this.warmth !== undefined && this.warmth.key === key && this.warmth.runner.isAlive;
  }

  /** Changes the files under a warm runner. */
  lay(overlay: Overlay, allowed: Iterable<string> = []): void {
    for (const path of this.copy.lay(overlay)) this.warmth?.runner.changed.add(path);
    this.log.allow(allowed);
  }

  /** Follows the workspace. Its runner stays, unless that has read one of these files only once, or listed them. */
  async follow(start: FolderEntry, differences: Difference[]): Promise<void> {
    const outdates = ({ path, before, after }: Difference) => {
      const file = this.fileAt(join(this.copy.place, ...path));
      if (!file || file.startsWith('.git/')) return false;
      const isEdit = before?.kind === 'file' && after?.kind === 'file';
      const isListed = isScript(file) || [before, after].some((entry) => entry && entry.kind !== 'file');
      return this.warmth?.preloaded.has(file) || /config|package\.json$/.test(file) || (!isEdit && isListed);
    };
    if (differences.some(outdates)) await this.warmth?.runner.stop();
    for (const path of this.copy.follow(start, differences)) this.warmth?.runner.changed.add(path);
  }

  /** What the hook has seen since the last call. A run that has been refused something shared shows nothing. */
  events({ secrets }: HookedContext): HookEvent[] {
    const events = this.log.take(secrets);
    if (!this.refusesShared || valuesOf(events, 'port').length === 0) return events;
    void this.warmth?.runner.stop();
    throw new SharedUse();
  }

  readonly fileAt: PathResolver = (path) => relativeInside(this.copy.root, path);

  pathOf(file: string): string {
    return join(this.copy.root, file);
  }

  async close(): Promise<void> {
    await this.warmth?.runner.stop();
    this.place.release();
  }
}
