import type { TestResult } from '@codedecay/core';
import type { Pass, ReloadRequest, RunnerHello, RunRequest } from '@codedecay/suites';
import { listenAt, type Channel, type Listener } from './channel';

/** Why a request got no answer. The runner is stopped in both cases. */
export type Silence = 'timed-out' | 'ended';

/** A worker that has run the test files of one process, and stays to load them again. */
export interface Worker {
  first: Pass;
  reload(request: ReloadRequest, limitMs: number): Promise<Pass | Silence>;
  close(): Promise<void>;
}

const CLOSING_MS = 10_000;

/** A test runner that has been started once, through its suite's own command, and takes requests. */
export class WarmRunner {
  isAlive = true;
  hello: RunnerHello = { files: [], typeTests: [] };
  /** The files that have been edited since its last request. */
  readonly changed = new Set<string>();
  /** How long it has taken to start, and to build its compiler if it was given time for that. */
  readyMs = 0;
  private channel?: Channel;
  private readonly stopping = new AbortController();
  private readonly ended: Promise<void>;
  private readonly waiting = new Set<(silence: Silence) => void>();

  private constructor(
    private readonly listener: Listener,
    command: (address: string, signal: AbortSignal) => Promise<unknown>,
  ) {
    const end = () => {
      this.isAlive = false;
      listener.close();
      for (const giveUp of this.waiting) giveUp('ended');
    };
    // Whatever is wrong with the command shows again, and is reported, when the suite is started cold.
    this.ended = command(listener.address, this.stopping.signal).then(end, end);
  }

  static async create(
    socket: string,
    command: (address: string, signal: AbortSignal) => Promise<unknown>,
  ): Promise<WarmRunner> {
    return new WarmRunner(await listenAt(socket), command);
  }

  /** Tells whether it has come up. */
  async start(limitMs: number): Promise<boolean> {
    const started = performance.now();
    const hello = await this.within(
      limitMs,
      this.listener.accept().then((channel) => (this.channel = channel).hello as Promise<RunnerHello>),
    );
    if (typeof hello === 'object') this.hello = hello;
    this.readyMs = performance.now() - started;
    return this.isAlive;
  }

  /** Loads a test file and runs none of its tests, so that the compiler is built. */
  async prime(file: string, limitMs: number): Promise<void> {
    const started = performance.now();
    await this.within(limitMs, this.ask({ files: [file], skipsTests: true }));
    this.readyMs += performance.now() - started;
  }

  run(
    files: string[],
    limitMs: number,
    more: Pick<RunRequest, 'isFaulty' | 'bails' | 'skipsTypes'> = {},
  ): Promise<TestResult[] | Silence> {
    return this.within(limitMs, this.ask({ files, ...more }));
  }

  /** Runs test files with switches in the source. The results come back instead of a worker where that cannot stay. */
  async open(files: string[], limitMs: number): Promise<Worker | TestResult[] | Silence> {
    const connected = this.listener.accept();
    const finished = this.ask({ files, reloads: true, skipsTypes: true });
    const channel = await this.within(limitMs, Promise.race([connected, finished]));
    if (typeof channel === 'string' || Array.isArray(channel)) return channel;
    const first = await this.within(limitMs, channel.hello as Promise<Pass>);
    if (typeof first === 'string') return first;
    return {
      first,
      reload: async (request, ms) => {
        const changed = [...this.changed];
        if (changed.length > 0 && !this.hello.isOwnWorker)
          await this.within(ms, this.ask({ files: [], skipsTypes: true }));
        return this.within(ms, channel.ask<Pass>({ ...request, changed }));
      },
      close: async () => {
        channel.close();
        await this.within(CLOSING_MS, finished);
      },
    };
  }

  async stop(): Promise<void> {
    this.isAlive = false;
    this.stopping.abort();
    await this.ended;
  }

  private async ask(request: Omit<RunRequest, 'changed'>): Promise<TestResult[] | undefined> {
    const changed = [...this.changed];
    this.changed.clear();
    return this.channel?.ask<TestResult[]>({ ...request, changed });
  }

  /** The watchdog. */
  private async within<Answer extends object>(
    limitMs: number,
    answer: Promise<Answer | undefined>,
  ): Promise<Answer | Silence> {
    const { promise, resolve } = withResolvers<Answer | Silence>();
    const timer = setTimeout(resolve, this.isAlive ? limitMs : 0, this.isAlive ? 'timed-out' : 'ended');
    this.waiting.add(resolve);
    void answer.then((value) => resolve(value ?? 'ended'));
    const result = await promise;
    clearTimeout(timer);
    this.waiting.delete(resolve);
    if (typeof result === 'string') await this.stop();
    return result;
  }
}

/** Node 20 lacks `Promise.withResolvers`. */
export function withResolvers<Value>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve: (value: Value) => void = () => {};
  return { promise: new Promise<Value>((given) => (resolve = given)), resolve };
}
