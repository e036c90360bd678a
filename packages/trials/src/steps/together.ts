import { sum } from '@codedecay/core';
import type { Fault } from '../faults/fault';
import { OUTSIDE_TESTS, UNNAMED, type Reach } from './reach';

/** Faults that each pass may fail together, and a larger group would do so too often. */
const MOST = 8;

/**
 * Groups of faults that one run can try as plain text. One fault could hide another from a test that runs both.
 * So they have no test in common, or each has passed its tests alone in a fresh process, behind its switch.
 */
export function groupsOf(
  faults: Fault[],
  reach: Reach,
  hasPassedAlone: (fault: Fault) => boolean,
): Fault[][] {
  const members = faults.flatMap((fault) => {
    const files = reach.seenFor(fault);
    if (files.length === 0 || reach.testsIn(UNNAMED, fault)) return [];
    const tests = files.flatMap((file) =>
      [...(reach.testsIn(file, fault) ?? [])].map((at) => `${at} ${file}`),
    );
    const isAtLoad = files.some((file) => reach.testsIn(file, fault)?.has(OUTSIDE_TESTS));
    return {
      fault,
      tests: new Set(tests),
      isAtLoad,
      isTried: hasPassedAlone(fault),
      costMs: sum(files, reach.costOf),
    };
  });
  type Member = (typeof members)[number];
  const areApart = (a: Member, b: Member) =>
    !a.isAtLoad && !b.isAtLoad && ![...a.tests].some((test) => b.tests.has(test));
  const mayMeet = (a: Member, b: Member) =>
    !overlap(a.fault, b.fault) && ((a.isTried && b.isTried) || areApart(a, b));

  const groups: Member[][] = [];
  // Those that need a slow test come together, so that it runs for few groups.
  for (const member of members.toSorted((a, b) => b.costMs - a.costMs)) {
    const group = groups.find((some) => some.length < MOST && some.every((other) => mayMeet(member, other)));
    if (group) group.push(member);
    else groups.push([member]);
  }
  return groups.map((group) => group.map(({ fault }) => fault));
}

function overlap(a: Fault, b: Fault): boolean {
  return (
    a.file === b.file &&
    a.edits.some((one) => b.edits.some(({ start, end }) => start <= one.end && one.start <= end))
  );
}
