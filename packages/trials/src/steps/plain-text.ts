import { groupBy, memoize, type Step } from '@codedecay/core';
import type { Overlay } from '../copy/copy';
import { applyEdits, type Fault } from '../faults/fault';
import { withProbe } from '../faults/switches';
import { valuesOf } from '../hook/events';
import { isRead } from '../trace/trace';
import type { Attempt, Experiment } from './experiment';

/** Above the number of any switch. */
const FIRST_PROBE = 1_000_000;

/** A fault's file as plain text, with a probe under this number. */
export interface PlainText {
  fault: Fault;
  files: Overlay;
  probe: number;
}

/** Writes faults into their files, each with a probe that tells when that very text is loaded. */
export class PlainTexts {
  private probes = FIRST_PROBE;
  private readonly probeOf = memoize<string, number>(() => this.probes++);

  /** Nothing comes back where the file's encoding cannot hold the fault. */
  readonly of = memoize((fault: Fault): PlainText | undefined => {
    const probe = this.probes++;
    const bytes = this.planted(fault.file, fault.edits, probe);
    return bytes && { fault, files: { [fault.file]: bytes }, probe };
  });

  constructor(
    private readonly experiment: Experiment,
    private readonly step: Step,
  ) {}

  /** The files of these faults, with all of them in. */
  withAll(faults: Fault[]): Overlay {
    return Object.fromEntries(
      [...groupBy(faults, ({ file }) => file)].flatMap(([file, own]) => {
        const edits = own.flatMap((fault) => fault.edits);
        const bytes = this.planted(file, edits, this.probeOf(file));
        return bytes ? [[file, bytes]] : [];
      }),
    );
  }

  /** The same files with only their probes, for a control. */
  withNone(faults: Fault[]): Overlay {
    return this.withAll(faults.map((fault) => ({ ...fault, edits: [] })));
  }

  /** Whether a run on either of those has loaded a fault's file. */
  isLoadedIn(run: Attempt, { file }: Fault): boolean {
    return hasHeard(run, this.probeOf(file));
  }

  /** A probe would upset a test that reads the file as text. */
  private planted(file: string, edits: Fault['edits'], probe: number): Buffer | undefined {
    const source = this.experiment.setting.sourceOf(file);
    const text = applyEdits(source.text, edits);
    const { trace } = this.experiment.tester;
    const hasProbe = (trace || this.step === 'confirm') && !isRead(trace, file);
    return source.encode(hasProbe ? withProbe(file, text, probe) : text);
  }
}

export function hasHeard({ events }: Pick<Attempt, 'events'>, probe: number): boolean {
  return valuesOf(events, 'reach').includes(String(probe));
}
