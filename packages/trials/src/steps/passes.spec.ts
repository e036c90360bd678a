import { Passes } from './passes';
import { TestProcess } from './test-process';

const fault = { file: 'a.js' };
function passesWith(events, stops = []) {
  const tests = ['c', 'b', 'a'].map((name, at) => ({ name, status: 'passed', isStop: stops.includes(at) }));
  const experiment = { tester: { context: { secrets: { maskValues: (text) => text } } } };
  const reach = { numbers: new Map([[fault, 7]]), testsIn: () => new Set([0]) };
  return new Passes(experiment, reach, {}, { first: { tests } }, new TestProcess(['a.test.js']), events);
}

it.each([
  ['at another place than in the first worker', 7, [2]],
  ['nowhere', 8, [-1]],
])('chooses the tests of a fault that a shuffled worker has met %s', (_, value, chosen) => {
  expect(passesWith([{ kind: 'reach', value, test: 2 }]).testsOf(fault)).toEqual(chosen);
});

it.each([
  [[2], [1, 2], 2],
  [[2], [1], 1],
  [[1, 2], [2], 0],
  [[undefined, 2], [1, 2], 0],
])('starts a fault that runs in %j at the last of the stops %j before that', (tests, stops, stop) => {
  const events = tests.map((test) => ({ kind: 'reach', value: 7, test }));
  expect(passesWith(events, stops).stopFor(fault)).toBe(stop);
});
