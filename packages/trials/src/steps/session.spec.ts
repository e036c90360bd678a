import { Session, TestFile } from './session';

it.each([
  ['at another place than in the survey', [{ kind: 'reach', value: 7, test: 2 }], { from: 2, only: [2] }],
  ['nowhere', [{ kind: 'reach', value: 8, test: 2 }], { from: 0, only: undefined }],
])('chooses the tests of a fault that a shuffled worker has met %s', async (_, events, chosen) => {
  const fault = { file: 'a.js' };
  const first = { tests: ['c', 'b', 'a'].map((name) => ({ name, status: 'passed' })), durationMs: 1 };
  const requests = [];
  const worker = { first, reload: async (request) => requests.push(request) && first };
  const experiment = { outcomes: new Map(), limitBeside: () => 1, undoPass: () => [], compareWithTrace() {} };
  const survey = {
    numbers: new Map([[fault, 7]]),
    testsIn: () => new Set([0]),
    firstTestIn: () => 0,
    slowestIn: () => 1,
  };
  await new Session(experiment, survey, {}, worker, new TestFile('a.test.js'), events).trySwitch(
    fault,
    false,
  );
  expect(requests).toMatchObject([chosen]);
});
