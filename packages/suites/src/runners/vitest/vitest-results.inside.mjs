/** @typedef {import('@codedecay/core').TestResult} Result */
/**
 * What we use of a test, a suite or a file in Vitest 1 to 5.
 * @typedef {{ name: string, type: string, mode: string, filepath?: string, suite?: Task, tasks?: Task[],
 *   location?: { line: number }, meta: { typecheck?: boolean }, concurrent?: boolean, fails?: boolean,
 *   result?: { state: string, duration?: number, retryCount?: number, errors?: Error[] } }} Task
 */

/** @type {(task: Task) => string} */
export function nameOf({ name, suite }) {
  return [suite && !suite.filepath && nameOf(suite), name].filter(Boolean).join(' > ');
}

/** @type {(task: Task) => Result['status']} */
export function statusOf({ mode, result }) {
  if (result?.state === 'pass') return result.retryCount ? 'flaky' : 'passed';
  return result?.state === 'fail' ? 'failed' : mode === 'todo' ? 'todo' : 'skipped';
}

/** @type {(task: Task) => Task[]} */
const below = (task) => [task, ...(task.tasks ?? []).flatMap(below)];

/** A timeout borrows the stack of another error, and so does not begin with its own message. @param {Error[]} errors */
const describe = (errors = []) =>
  errors
    .map(({ name, message, stack = '' }) =>
      stack.includes(message) ? stack : `${name}: ${message}\n${stack.replace(/^.*\n?/, '')}`,
    )
    .join('\n') || undefined;

/** @type {(file: Task) => Result[]} */
export function resultsOf(file) {
  const [all, path = ''] = [below(file), file.filepath];
  const tests = all
    .filter(({ tasks }) => !tasks)
    .map((test) => ({
      name: nameOf(test),
      file: path,
      line: test.location?.line,
      status: statusOf(test),
      durationMs: test.result?.duration === undefined ? undefined : Math.round(test.result.duration),
      message: describe(test.result?.errors),
    }));
  if (file.result?.state !== 'fail' || tests.some(({ status }) => status === 'failed')) return tests;
  const message = describe(all.flatMap(({ tasks, result }) => (tasks && result?.errors) || []));
  return [...tests, { name: path, file: path, status: 'broken', message }];
}
