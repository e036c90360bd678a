import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CheckFailure, sha256, type Suite } from '@codedecay/core';
import type { HookedContext } from '../context';
import type { Overlay } from '../copy/copy';
import { valuesOf } from '../hook/events';
import type { Lane } from './lane';
import type { Lanes } from './lanes';

/** So many builds are kept, those that were last asked for. */
const MOST_KEPT = 100;

/** A command that builds what tests load, and its folder in the workspace. */
export interface Build {
  cwd: string;
  command: string;
}

export interface BuildRequest extends Build {
  context: HookedContext;
  suite: Suite;
  limitMs: number;
}

/** The files that a build has changed, and the copy that it ran in. */
interface Output {
  files: [string, Buffer | null][];
  root: string;
}

/** Builds each state of the source once, in a lane of its own, for all the suites and lanes that load the result. */
export class Builder {
  private readonly outputs = new Map<string, Promise<Output | undefined>>();
  /** What builds do outside the copy with no fault in them. */
  private readonly allowed = new Set<string>();
  /** How long the last build has taken. */
  lastMs = 0;

  constructor(private readonly lanes: Lanes) {}

  /** These files, with what the build makes of them for a lane. Nothing comes back where it fails. */
  async build(request: BuildRequest, overlay: Overlay, lane: Lane): Promise<Overlay | undefined> {
    // A build with no fault comes first, and shows what the guard has to allow.
    await this.outputOf(request, {});
    const output = await this.outputOf(request, overlay);
    request.context.signal?.throwIfAborted();
    if (!output) return undefined;
    const moved = (bytes: Buffer | null) =>
      bytes?.includes(output.root) ? replaced(bytes, output.root, lane.copy.root) : bytes;
    return { ...overlay, ...Object.fromEntries(output.files.map(([file, bytes]) => [file, moved(bytes)])) };
  }

  private outputOf(request: BuildRequest, overlay: Overlay): Promise<Output | undefined> {
    const texts = Object.entries(overlay).map(([file, text]) => [file, text && sha256(text)]);
    const key = JSON.stringify([request.cwd, request.command, request.suite.env, texts.sort()]);
    // Whoever asks holds a lane already, and leaves its core idle meanwhile.
    const output = this.outputs.get(key) ?? this.lanes.occupy((lane) => this.run(lane, request, overlay));
    this.outputs.delete(key);
    this.outputs.set(key, output);
    for (const old of [...this.outputs.keys()].slice(0, -MOST_KEPT)) this.outputs.delete(old);
    return output;
  }

  private async run(lane: Lane, request: BuildRequest, overlay: Overlay): Promise<Output | undefined> {
    const { context, suite, cwd, command, limitMs } = request;
    await lane.enter(context, overlay);
    lane.log.allow(this.allowed);
    const [mayBeFaulty, started] = [Object.keys(overlay).length > 0, performance.now()];
    const hasPassed = await lane
      .build(context, { ...suite, cwd, before: [command] }, mayBeFaulty, limitMs)
      .catch(asFailedBuild);
    this.lastMs = performance.now() - started;
    for (const digest of valuesOf(lane.events(context), 'allow')) this.allowed.add(digest);
    const { root, original } = lane.copy;
    const isNew = ([file, bytes]: Output['files'][number]) =>
      file in overlay || !holds(join(original, file), bytes);
    return hasPassed ? { files: [...lane.copy.changes()].filter(isNew), root } : undefined;
  }
}

/** A build that runs the source may hang or crash with a fault in it. */
function asFailedBuild(error: unknown): false {
  if (error instanceof CheckFailure && ['timeout', 'internal-error'].includes(error.mode)) return false;
  throw error;
}

function holds(path: string, bytes: Buffer | null): boolean {
  return (
    bytes !== null &&
    statSync(path, { throwIfNoEntry: false })?.isFile() === true &&
    readFileSync(path).equals(bytes)
  );
}

function replaced(bytes: Buffer, from: string, to: string): Buffer {
  const [text = '', old = '', now = ''] = [bytes, from, to].map((one) => Buffer.from(one).toString('latin1'));
  return Buffer.from(text.split(old).join(now), 'latin1');
}
