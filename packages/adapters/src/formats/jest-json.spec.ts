import { createWorkspace } from '@codedecay/testing';
import { readJestJson } from './jest-json';

function read(...testResults) {
  const path = createWorkspace({ 'results.json': { success: true, testResults } }).path('results.json');
  return readJestJson(path, (name) => name.replace('/ci/', ''));
}

describe('the JSON of Jest and Vitest', () => {
  it.each([
    [{ status: 'passed', invocations: 1, failureMessages: [] }, 'passed'],
    [{ status: 'passed', invocations: 2 }, 'flaky'],
    [{ status: 'passed', failureMessages: ['first try'] }, 'flaky'],
    [{ status: 'failed', failureMessages: null }, 'failed'],
    [{ status: 'pending' }, 'skipped'],
    [{ status: 'skipped' }, 'skipped'],
    [{ status: 'todo' }, 'todo'],
  ])('reads %j as %s', (test, status) => {
    const assertionResults = [
      { title: 'adds', ancestorTitles: ['', 'cart'], location: { line: 3 }, ...test },
    ];
    expect(read({ name: '/ci/a.test.js', status: 'passed', assertionResults })).toMatchObject([
      { name: 'cart > adds', file: 'a.test.js', line: 3, status },
    ]);
  });

  it('names a file that failed without a failed test', () => {
    expect(read({ name: '/ci/a.test.js', status: 'failed', message: 'boom', assertionResults: [] })).toEqual([
      { name: 'a.test.js', file: 'a.test.js', status: 'broken', message: 'boom' },
    ]);
  });
});
