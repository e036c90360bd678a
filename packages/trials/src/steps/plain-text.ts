import { groupBy, memoize, type Step } from '@codedecay/core';
import type { Overlay } from '../copy/copy';
import { applyEdits, type Fault } from '../faults/fault';
import { probeOf, withProbe } from '../faults/switches';
import { valuesOf } from '../hook/events';
import { isRead } from '../trace/trace';
import type { Attempt } from './attempt';
import type { Experiment } from './experiment';

/** A fault's file as plain text, with a probe under this number. */
export interface PlainText {
  fault: Fault;
  files: Overlay;
  probe: number;
}

/** Writes faults into their files, each with a probe that tells when that very text is loaded. */
export class PlainTexts {
  /** Nothing comes back where the file's encoding cannot hold the fault. */
  readonly of = memoize((fault: Fault): PlainText | undefined => {
    const bytes = this.planted(fault.file, fault.edits);
    return bytes && { fault, files: { [fault.file]: bytes }, probe: probeFor(fault.file, fault.edits) };
  });

  constructor(
    private readonly experiment: Experiment,
    private readonly step: Step,
  ) {}

  /** The files of these faults, with all of them in. */
  withAll(faults: Fault[]): Overlay {
    return Object.fromEntries(
      [...groupBy(faults, ({ file }) => file)].flatMap(([file, own]) => {
        const bytes = this.planted(file, editsIn(file, own));
        return bytes ? [[file, bytes]] : [];
      }),
    );
  }

  /** The same files with only their probes, for a control. */
  withNone(faults: Fault[]): Overlay {
    return this.withAll(faults.map((fault) => ({ ...fault, edits: [] })));
  }

  /** Whether a run has loaded a fault's file, with all these faults in it or with none. */
  isLoadedIn(run: Attempt, { file }: Fault, faults: Fault[] = []): boolean {
    return hasHeard(run, probeFor(file, editsIn(file, faults)));
  }

  /** A probe would upset a test that reads the file as text. */
  private planted(file: string, edits: Fault['edits']): Buffer | undefined {
    const source = this.experiment.setting.sourceOf(file);
    const text = applyEdits(source.text, edits);
    const { trace } = this.experiment.tester;
    const hasProbe = (trace || this.step === 'confirm') && !isRead(trace, file);
    return source.encode(hasProbe ? withProbe(file, text, probeFor(file, edits)) : text);
  }
}

function editsIn(file: string, faults: Fault[]): Fault['edits'] {
  return faults.flatMap((fault) => (fault.file === file ? fault.edits : []));
}

function probeFor(file: string, edits: Fault['edits']): number {
  return probeOf(JSON.stringify([file, edits]));
}

export function hasHeard({ events }: Pick<Attempt, 'events'>, probe: number): boolean {
  return valuesOf(events, 'reach').includes(String(probe));
}
