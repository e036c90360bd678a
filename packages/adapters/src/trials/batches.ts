import { overlap, type Fault } from './fault';
import type { Reach, Survey } from './reach';

/** A fault that hangs makes all of its batch run again, each by itself. */
const MOST_IN_BATCH = 16;

const shares = (some: string[] = [], more: string[] = []) => some.some((item) => more.includes(item));

export interface Batching {
  survey: Survey;
  /** The tool's word on which tests run a survivor holds for this suite. */
  trustsTool: boolean;
  firstFilesOf(fault: Fault): string[];
}

/** Groups the faults that one start of the runner can try. Their order stays, as far as it can. */
export function batchesOf(faults: Fault[], batching: Batching): Fault[][] {
  const batches: Fault[][] = [];
  for (const fault of faults) {
    const fits = fault.survivedIn ? shareNoTest : areStrangers;
    const batch = batches.find(
      (others) =>
        (fault.survivedIn || others.length < MOST_IN_BATCH) &&
        others.every((other) => fits(fault, other, batching)),
    );
    if (batch) batch.push(fault);
    else batches.push([fault]);
  }
  return batches;
}

/** For two that a tool saw survive. */
function shareNoTest(a: Fault, b: Fault, { survey, trustsTool }: Batching): boolean {
  const [one, other] = [survey.reachOf(a), survey.reachOf(b)];
  if (!b.survivedIn || typeof one === 'string' || typeof other === 'string' || overlap(a, b)) return false;
  return trustsTool ? !shares(a.survivedIn, b.survivedIn) : !other.isOpen && isOutside(other.files, one);
}

/** The test files that are tried on one do not even load the other, so each failure has one cause. */
function areStrangers(a: Fault, b: Fault, { survey, firstFilesOf }: Batching): boolean {
  const ignores = (fault: Fault, { file }: Fault) =>
    survey.hearsLoad(file) &&
    firstFilesOf(fault).length > 0 &&
    isOutside(firstFilesOf(fault), survey.loadersOf(file));
  return a.file !== b.file && !b.survivedIn && ignores(a, b) && ignores(b, a);
}

export function isOutside(files: string[], reach: Reach): boolean {
  return !reach.isOpen && !shares(files, reach.files);
}
