import { compare, ratio, succeeds } from '../measure.mjs';
import { range } from '../workspaces.mjs';

const FILES = range(20);
/** Each function has five lines and nine mutants, of which its test kills all. */
const source = (at) =>
  `exports.fee${at} = function (n) {\n  const over = n > 10;\n  if (over) return n * 2;\n  return n + 1;\n};\n`;
const test = (at) =>
  `const { fee${at} } = require('./fee${at}');\nrequire('node:test')('fee${at}', () =>\n  require('node:assert').deepEqual([1, 10, 99].map(fee${at}), [2, 11, 198]));\n`;
const CHANGED = [0, 1, 2, 3];

/** `node --test` has no plugin in Stryker, which then runs the whole suite for each mutant. */
export function anyRunner(open) {
  const sandbox = open().write({
    'packages/fees/package.json': { name: 'fees', scripts: { test: 'node --test' } },
    '.codedecay/config.yml': {
      projects: { fees: { toolAdapters: { stryker: true } } },
      safety: { allowCommands: true },
    },
  });
  const filesOf = (at) => ({
    [`packages/fees/fee${at}.js`]: source(at),
    [`packages/fees/fee${at}.test.js`]: test(at),
  });
  for (const at of FILES.filter((one) => !CHANGED.includes(one))) sandbox.write(filesOf(at));
  sandbox.append('.gitignore', 'reports\n').commit();
  for (const at of CHANGED) sandbox.write(filesOf(at));

  const ours = {
    sandbox,
    command: 'codedecay execute --base main --project fees --runner none',
    before: () => sandbox.write({ '.codedecay/local': null }),
    answer: (run) =>
      succeeds(run) && Number(/kill (\d+) of/.exec(sandbox.report().toolAdapters[0].summary)[1]),
  };
  const theirs = {
    sandbox,
    command: `cd packages/fees && stryker run --testRunner command --concurrency $(getconf _NPROCESSORS_ONLN) --reporters json --mutate ${CHANGED.map((at) => `fee${at}.js`)}`,
    answer: (run) =>
      succeeds(run) &&
      Object.values(sandbox.json('packages/fees/reports/mutation/mutation.json').files)
        .flatMap(({ mutants }) => mutants)
        .filter(({ status }) => status === 'Killed').length,
  };
  return [
    ratio(
      "Mutants through the suite's own command, beside Stryker's command runner",
      ...compare([ours, theirs], { warmUp: false }),
      0.25,
    ),
  ];
}
