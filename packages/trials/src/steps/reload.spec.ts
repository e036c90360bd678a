import { keyOfTest } from '../faults/fault';
import { Reloads } from './reload';

it('takes back the kills of a test that has become suspect, but none that no step would try again', async () => {
  const test = { name: 'adds', file: 'a.test.js' };
  const [own, remembered] = [{ file: 'a.js' }, { file: 'a.js' }];
  const experiment = {
    outcomes: new Map([own, remembered].map((fault) => [fault, { status: 'killed', killers: [test] }])),
    suspects: new Set([keyOfTest(test)]),
    usersOf: () => [],
    share: async () => {},
    tester: { tests: [], suite: { runner: 'jest' } },
  };
  await new Reloads(experiment, { likeliestFirst: () => [], surveyed: new Map() }, { faults: [own] }).run();
  expect([own, remembered].map((fault) => experiment.outcomes.has(fault))).toEqual([false, true]);
});
