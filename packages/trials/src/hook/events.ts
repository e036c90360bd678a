import type { InsideHook } from '@codedecay/suites';

/** `early`: the same tests may be running in the workspace. `faulty`: the copy has held a fault as plain text. */
export type Phase = 'early' | 'clean' | 'faulty';

/** What the hook is told. All paths are absolute. */
export interface HookSettings {
  log: string;
  /** A file with the digests of what the tests do outside the copy with no fault in them. */
  allowed?: string;
  /** A file with the copy's `Phase`. A runner may start a worker long before it gives it a test. */
  phase: string;
  /** The workspace that the tests run in, their home folder and their temporary folder. */
  own: string[];
  /** They may be written, and are never put back. */
  caches: string[];
  /** Otherwise the tests run in the user's workspace, and are only watched. */
  isCopy: boolean;
  /** The user's workspace. */
  original: string;
  secretNames: string;
  /** The runner's expression for the test file that is running, and its own code to load first. */
  currentTestFile?: string;
  preload?: string;
  /** Where Node processes that tests start leave their coverage, unless someone else collects it. */
  childCoverage?: string;
  /** For a process or thread that a test has started. */
  testFile?: string;
  /** The switch that is on. */
  fault?: number;
  /** From now on, nothing new may happen outside the copy. */
  hasMetFault?: boolean;
  /** For another tool's mutants, whose first run we cannot tell from its later ones, and for what starts Go's tests. */
  mayStartAny?: boolean;
  /** For Go, which no hook reaches: it is a trial or the control of one, and may write only in its own places. */
  isConfined?: boolean;
  /** Other tests may be running, so a `port` is refused where the runner's guard can do that. */
  refusesShared?: boolean;
}

/** One line of the hook's log. */
export interface HookEvent {
  kind:
    /** A path: of a module, of what the tests looked at, or of what a tool has read for them. */
    | 'load'
    | 'read'
    | 'setting'
    /** A module that the runner has loaded as a part of its config. */
    | 'config'
    /** A path that the tests have changed, or a tool has. */
    | 'write'
    | 'build'
    /** An address: fixed, listened on, or connected to. In a copy, a `port` is anything that tests share. */
    | 'port'
    | 'serve'
    | 'connect'
    | 'program'
    | 'allow'
    | 'refusal'
    | 'secret'
    /** The number of a switch or a probe. */
    | 'reach';
  value: string | number;
  testFile?: string;
  /** Which of the file's tests was running, counted from 0. */
  test?: number;
}

/** The hook, as its own parts see it. */
export interface Hook extends InsideHook {
  settings: HookSettings;
  /** The ports that the system has given to this process's servers. */
  freePorts: Set<string>;
  testFile(): string | undefined;
  note(kind: HookEvent['kind'], value: HookEvent['value']): void;
  /** Passes a switch, and tells whether it is on. */
  on(id: number): boolean;
}

export function valuesOf(events: HookEvent[], ...kinds: HookEvent['kind'][]): string[] {
  return events.filter(({ kind }) => kinds.includes(kind)).map(({ value }) => String(value));
}

/** The paths that have been written. Nothing comes back where another program has run, which writes unseen. */
export function writesIn(events: HookEvent[]): string[] | undefined {
  return valuesOf(events, 'program').length > 0 ? undefined : valuesOf(events, 'write');
}
