// What a runner that stays warm is asked, and what it answers. Each message is one line of JSON on a socket:
// a request's number, and the request or its answer. The hello has the number 0.
import type { TestResult } from '@codedecay/core';

/** What the hook, which is in every process of a trial, offers to our code inside a runner. */
export interface InsideHook {
  /** `original` is the user's workspace. */
  settings: { isCopy: boolean; original: string; mayStartAny?: boolean; refusesShared?: boolean };
  /** Which of the file's tests is running, counted from 0. */
  test?: number;
  /** A loop has outlasted the limit of this pass. */
  isEndless: boolean;
  /** Starts a pass, with one switch on or none. */
  begin(pass: { fault?: number; limitMs?: number }): void;
  note(kind: 'load' | 'config' | 'reach' | 'port' | 'refusal', value: string | number): void;
  noteSecrets(variables?: NodeJS.ProcessEnv): void;
}

/** The runner's first message. Paths in these messages are absolute. */
export interface RunnerHello {
  files: string[];
  /** Test files that only a compiler checks, if it can keep that warm too. They are not among `files`. */
  typeTests: string[];
  /** It builds its compiler only for the first test file, which makes that one slow. */
  isLazy?: boolean;
  /** While a worker is open, it takes no other request. */
  isOwnWorker?: boolean;
  /** Test files that run outside Node find nothing there that an earlier run has left. */
  renewsElsewhere?: boolean;
  /** It bundles packages into these folders as it meets them, and serves them from there. */
  caches?: string[];
}

/** Run these test files, each in a fresh environment. It is answered with their `TestResult[]`. */
export interface RunRequest {
  files: string[];
  /** The files that have been edited since the last request. With no `files`, that is all that it says. */
  changed: string[];
  /** The files are only loaded, so that what they import is compiled. */
  skipsTests?: boolean;
  /** A file holds a fault. A runner that forks needs no `Phase` to know. */
  isFaulty?: boolean;
  /** One failed test is enough. */
  bails?: boolean;
  /** The files share one worker. Once they have run, it connects too, and stays until that socket is closed. */
  reloads?: boolean;
  /** No types are checked, as where switches blur them. */
  skipsTypes?: boolean;
}

/** Load the test files again with fresh modules, and run them up to the first failure. */
export interface ReloadRequest {
  /** The switch to turn on. */
  fault?: number;
  /** The source differs for this pass alone, so what a runner has compiled or forked before does not serve. */
  isRewritten?: boolean;
  /** The runner has heard of these edits already. */
  changed?: string[];
  limitMs?: number;
  /** The same for each test, where the first pass has timed them. */
  limitsMs?: number[];
  /** The time limit of a test or a hook, where the runner's own default is longer. */
  testLimitMs?: number;
  /** Find out whether a test that this limit ends would ever have gone on. */
  watchesWaits?: boolean;
  /** Only these tests, and none after `last`. */
  only?: number[];
  last?: number;
  /** Run all tests before this stop with no fault, and no others. Later passes start from there. */
  goesTo?: number;
}

export interface TestInPass extends Pick<TestResult, 'name' | 'status'> {
  /** In the first pass of a worker that may hold several files. */
  file?: string;
  spentMs?: number;
  isMeantToFail?: boolean;
  /** In a first pass: the runner can stop before this test, and fork there. */
  isStop?: boolean;
}

/** One pass over a worker's test files: its first message, and its answer to each reload. */
export interface Pass {
  /** In the order in which they started. */
  tests: TestInPass[];
  /** A file did not load, or something failed outside any test. */
  isBroken: boolean;
  isEndless: boolean;
  /** Its switches cannot tell which test has met them. */
  isBlind?: boolean;
  /** It may have failed only by `testLimitMs`. Where it is stuck, it has waited for what nothing could bring. */
  isCut?: boolean;
  isStuck?: boolean;
  /** The tests need globals that earlier reloads have lacked, so those have shown nothing. */
  voidsEarlier?: boolean;
  /** In a first pass: each later one has a process of its own, and finds nothing that another has left. */
  startsAnew?: boolean;
  heapBytes: number;
  durationMs: number;
}
