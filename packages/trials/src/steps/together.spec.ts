import { groupsOf } from './together';

it('puts no two faults of one line into a group, though each has passed alone', () => {
  const faults = [1, 1, 2, 2, 3].map((line, at) => ({
    file: 'a.go',
    line,
    edits: [{ start: 5 * at, end: 5 * at + 1 }],
  }));
  const groups = groupsOf(faults, {
    experiment: { tester: {}, handedOn: new Map() },
    reach: {
      isWhole: true,
      judgesOf: () => ['a_test.go'],
      seenFor: () => ['a_test.go'],
      costOf: () => 1,
    },
    texts: { canHold: () => true },
    reloaded: { hasPassedAll: () => true },
  });
  expect(groups.map((group) => group.map(({ line }) => line))).toEqual([
    [1, 2, 3],
    [1, 2],
  ]);
});
