import { groupBy, type Step } from '@codedecay/core';
import type { Overlay } from '../copy/copy';
import { applyEdits, type Fault } from '../faults/fault';
import { probeOf, withProbe } from '../faults/switches';
import { valuesOf } from '../hook/events';
import { isRead } from '../trace/trace';
import type { Attempt, Selection } from './attempt';
import type { Experiment } from './experiment';

/** Writes faults into their files, each with a probe that tells when that very text is loaded. */
export class PlainTexts {
  constructor(
    private readonly experiment: Experiment,
    private readonly step: Step,
  ) {}

  /** A file's encoding may not hold a fault. */
  canHold({ file, edits }: Fault): boolean {
    const source = this.experiment.setting.sourceOf(file);
    return source.encode(applyEdits(source.text, edits)) !== undefined;
  }

  /** The files of these faults, with all of them in, for a run of these tests. */
  withAll(faults: Fault[], selection: Selection): Overlay {
    return Object.fromEntries(
      [...groupBy(faults, ({ file }) => file)].flatMap(([file, own]) => {
        const bytes = this.planted(file, editsIn(file, own), selection);
        return bytes ? [[file, bytes]] : [];
      }),
    );
  }

  /** The same files with only their probes, for a control. */
  withNone(faults: Fault[], selection: Selection): Overlay {
    const empty = faults.map((fault) => ({ ...fault, edits: [] }));
    return this.withAll(empty, selection);
  }

  /** Whether a run has loaded a fault's file, with all these faults in it or with none. */
  isLoadedIn(run: Attempt, { file }: Fault, faults: Fault[] = []): boolean {
    return hasHeard(run, probeFor(file, editsIn(file, faults)));
  }

  /** A probe would upset a test that reads the file as text. */
  private planted(file: string, edits: Fault['edits'], selection: Selection): Buffer | undefined {
    const source = this.experiment.setting.sourceOf(file);
    const text = applyEdits(source.text, edits);
    const { trace } = this.experiment.tester;
    const hasProbe = (trace || this.step === 'confirm') && !isRead(trace, file, selection);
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
