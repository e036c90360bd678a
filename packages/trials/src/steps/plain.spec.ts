import { jest } from '@jest/globals';
import { Source } from '../faults/source';
import { PlainTrials } from './plain';

it("runs no group for survivors that their reload's worker has confirmed", async () => {
  const faults = [0, 2].map((start) => ({ file: 'a.js', edits: [{ start, end: start + 1, text: '0' }] }));
  const experiment = {
    setting: { budget: {}, sourceOf: () => new Source(Buffer.from('1;2;')) },
    tester: { suite: { before: [] } },
    hung: new Map(),
    can: () => true,
    forEach: (items, _, job) => Promise.all(items.map(job)),
    warm: () => ({ preloaded: new Set() }),
    limitBeside: () => 0,
    compareWithTrace() {},
    run: jest.fn(() => ({ failing: [], events: [] })),
    settle: jest.fn(),
  };
  const reach = {
    isWhole: true,
    judgesOf: () => ['a.test.js'],
    seenFor: () => ['a.test.js'],
    testsIn: (file) => (file ? new Set([0]) : undefined),
    costOf: () => 1,
    survivalOf: () => ({ status: 'survived' }),
  };
  const reloaded = { hasPassedAll: () => true, hasPassedPlain: () => true };
  await new PlainTrials(experiment, reach, 'confirm').run(faults, reloaded);
  expect(experiment.run).not.toHaveBeenCalled();
  expect(experiment.settle.mock.calls).toEqual(
    faults.map((fault) => [fault, { status: 'survived', step: 'confirm' }]),
  );
});
