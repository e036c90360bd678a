import { availableParallelism, cpus } from 'node:os';
import { sum } from '@codedecay/core';
import { countPeers } from './peers';

const LOOK_MS = 400;
/** With this much of a core idle there is room for a lane more, and with this little there is none to spare. */
const [MUCH_IDLE, LITTLE_IDLE] = [0.8, 0.05];
/** A runner's start fills a core for a while, which is no reason to give up a lane. */
const FULL_LOOKS = 8;
const LANES_FOR_A_CORE = 3;
const BYTES_FOR_A_LANE = 2_000_000_000;

export interface Machine {
  cores: number;
  /** How many other processes run trials on it. */
  peers(): number;
  now(): number;
  /** How long its cores have been idle, all together. Nothing comes back where they are not all ours. */
  idleMs(): number | undefined;
  freeBytes(): number;
}

function thisMachine(): Machine {
  const cores = availableParallelism();
  return {
    cores,
    peers: countPeers,
    now: () => performance.now(),
    idleMs() {
      const all = cpus();
      return all.length === cores ? sum(all, ({ times }) => times.idle) : undefined;
    },
    freeBytes: () => process.availableMemory(),
  };
}

/**
 * How many lanes may be busy. That is one for each core that falls to this process, and more while cores stay
 * idle even so: a test that fails often waits for seconds first, for a timer or for something that never
 * comes.
 */
export class Room {
  private hasIdleCore = false;
  private fullLooks = 0;
  private last = { at: -Infinity, idleMs: 0 };
  private counted = { at: -Infinity, cores: 0 };

  constructor(private readonly machine = thisMachine()) {}

  admits(busyLanes: number): boolean {
    const { cores, machine } = this;
    if (busyLanes < cores) return true;
    this.look();
    return this.hasIdleCore && busyLanes < LANES_FOR_A_CORE * cores && machine.freeBytes() > BYTES_FOR_A_LANE;
  }

  /** What was seen with another number of busy lanes says nothing about now. */
  forget(): void {
    [this.hasIdleCore, this.fullLooks] = [false, 0];
    this.last.at = -Infinity;
  }

  isOverfull(busyLanes: number): boolean {
    if (busyLanes <= this.cores) return false;
    this.look();
    return this.fullLooks >= FULL_LOOKS;
  }

  /** This process's share. */
  private get cores(): number {
    const { now, cores, peers } = this.machine;
    if (now() - this.counted.at >= LOOK_MS)
      this.counted = { at: now(), cores: Math.ceil(cores / (1 + peers())) };
    return this.counted.cores;
  }

  private look(): void {
    if (this.machine.now() - this.last.at < LOOK_MS) return;
    const idle = this.idleCores();
    this.hasIdleCore = idle >= MUCH_IDLE;
    this.fullLooks = idle < LITTLE_IDLE ? this.fullLooks + 1 : 0;
  }

  /** Since the last look. It is `NaN` where that is unknown, or too long ago to say anything about now. */
  private idleCores(): number {
    const [before, at, idleMs = NaN] = [this.last, this.machine.now(), this.machine.idleMs()];
    this.last = { at, idleMs };
    return at - before.at < 5 * LOOK_MS ? (idleMs - before.idleMs) / (at - before.at) : NaN;
  }
}
