import { jest } from '@jest/globals';
import { setTimeout as delay } from 'node:timers/promises';
import { Source } from '../faults/source';
import { PlainTrials } from './plain';

const faults = [0, 1, 2].map((at) => ({
  file: 'a.js',
  line: at + 1,
  edits: [{ start: 2 * at, end: 2 * at + 1, text: '0' }],
}));
const experimentWith = (own) => ({
  setting: { budget: {}, sourceOf: () => new Source(Buffer.from('1\n2\n3\n')) },
  tester: { suite: { before: [], runner: 'pytest' }, tests: [] },
  handedOn: new Map(),
  history: {},
  can: () => true,
  forEach: (items, _, job) => Promise.all(items.map(job)),
  warm: () => ({ preloaded: new Set() }),
  usualMsOf: () => 0,
  limitBeside: () => 0,
  compareWithTrace() {},
  settle: jest.fn(),
  ...own,
});
const reach = {
  isWhole: true,
  switchable: new Set(faults),
  judgesOf: () => ['a.test.js'],
  seenFor: () => ['a.test.js'],
  costOf: () => 1,
  survivalOf: () => ({ status: 'survived' }),
};

it('tries a survivor alone only on the test files that it has not passed alone in a reload', async () => {
  const files = ['quick.test.js', 'slow.test.js'];
  const experiment = experimentWith({
    tester: {
      suite: { before: [], runner: 'jest' },
      tests: [],
      trace: { common: { reads: [] }, tests: { [files[0]]: { reads: [] } } },
    },
    run: jest.fn(() => ({ failing: [], events: [] })),
  });
  const reloaded = { hasTried: () => true, hasPassedAll: (_, file) => file === files[0] };
  const both = { ...reach, judgesOf: () => files, seenFor: () => files };
  await new PlainTrials(experiment, both, 'confirm').run(faults, reloaded);
  expect(experiment.run.mock.calls.map((call) => call[3])).toEqual([0, 1, 1, 1].map((at) => [files[at]]));
});

it('keeps the killer that a reload has named where the tests after it outlast the limit', async () => {
  const [[fault], failed] = [faults, { name: 'adds', file: 'a.test.js' }];
  const experiment = experimentWith({
    handedOn: new Map([[fault, { files: [failed.file], failed }]]),
    history: { isSteady: () => true },
    run: jest.fn((...call) => ({ failing: [], events: [], isTimedOut: Boolean(call[4]?.isFaulty) })),
  });
  const reloaded = { hasTried: () => true, hasPassedAll: () => false };
  await new PlainTrials(experiment, reach, 'confirm').run([fault], reloaded);
  expect(experiment.settle.mock.calls).toEqual([
    [fault, { status: 'killed', killers: [failed], step: 'confirm' }],
  ]);
  expect(experiment.run).toHaveBeenCalledTimes(2);
});

it('gives the repeat of a failure the time that the failure has taken', async () => {
  const [[fault], failed] = [faults, { name: 'waits', file: 'a.test.js', status: 'failed' }];
  function run(_lane, _step, _files, _selection, { isFaulty, limitMs } = {}) {
    const isTimedOut = isFaulty && limitMs < 15_000;
    const failing = isFaulty && !isTimedOut ? [failed] : [];
    return { failing, events: [], isTimedOut, durationMs: isFaulty ? 15_000 : 1000 };
  }
  const experiment = experimentWith({
    history: { isSteady: () => true },
    usualMsOf: () => 12_000,
    limitBeside: (ms) => 2 * ms + 5000,
    run,
  });
  await new PlainTrials(experiment, reach, 'confirm').run([fault], {
    hasTried: () => false,
    hasPassedAll() {},
  });
  expect(experiment.settle.mock.calls).toMatchObject([[fault, { status: 'killed' }]]);
});

it.each([
  [{}, 2],
  [{ mayCollide: true }, 1],
  [{ isAlone: true }, 1],
])('runs a group beside a single fault only where nothing is shared: %j', async (shared, expected) => {
  let [running, most] = [0, 0];
  async function run() {
    most = Math.max(most, ++running);
    await delay(1);
    running--;
    return { failing: [], events: [] };
  }
  const reloaded = {
    hasTried: () => true,
    hasPassedAll: (fault) => fault !== faults[0],
  };
  await new PlainTrials(experimentWith({ ...shared, run }), reach, 'confirm').run(faults, reloaded);
  expect(most).toBe(expected);
});
