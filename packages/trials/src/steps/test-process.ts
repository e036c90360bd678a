import type { ReloadRequest } from '@codedecay/suites';
import type { Fault } from '../faults/fault';
import type { Selection } from './attempt';

/** At first, a test may take this much longer than twice its usual time. */
const WAIT_MS = 250;

/** The test files that one process runs, and what their workers have found out. */
export class TestProcess {
  readonly tried = new Set<Fault>();
  /** Behind their switches, these have also passed the tests that do not run them, which their state could fail. */
  readonly passedAll = new Set<Fault>();
  /** The switches in tests that take another way in a reload, since they find what an earlier pass has left. */
  unrepeatable?: Set<unknown>;
  /** Each file has run alone, to show what it reaches. */
  isPlaced = false;
  /** Each pass has a process of its own. */
  startsAnew = false;
  /** How many workers have it open. */
  workers = 0;
  /** A test needs an earlier one, so none can be left out. */
  needsAll = false;
  /** A control that has failed after a fault. The fault may have left something behind, or the tests themselves. */
  failedControl?: { fault: Fault; request: ReloadRequest };
  /** Its tests talk to a server that they did not start, which may answer at any time. */
  hearsOthers = false;
  /** It doubles whenever it has proved too short. */
  waitMs = WAIT_MS;
  /** How long the slowest reload has taken that passed with no fault in it. */
  controlMs?: number;
  /** How long its first worker has taken to open it, and the tests within that. Until then, both are 0. */
  openMs = 0;
  firstMs = 0;
  /** What the faults so far have taken together. */
  triedMs = 0;

  constructor(
    /** The likeliest to kill first. */
    readonly files: string[],
    /** What a worker is asked to open. */
    readonly selection: Selection,
    /** Its runner isolates nothing, so any earlier test may mask a failure. */
    readonly sharesState: boolean,
  ) {}
}
