import { compare, median, ratio, succeeds } from '../measure.mjs';
import { range, withoutCache, withPlugin } from '../workspaces.mjs';

const FILES = ['fees', 'duties', 'tolls'];
const FUNCTIONS = range(38);

/** Each function has five lines and nine mutants. */
const SOURCE = FUNCTIONS.map(
  (at) =>
    `export function fee${at}(n: number) {\n  const over = n > 10;\n  if (over) return n * 2;\n  return n + 1;\n}\n`,
).join('');
const testsOf = (name) =>
  `import * as fees from './${name}';\n${FUNCTIONS.map(
    (at) => `it('fee${at}', () => expect([fees.fee${at}(1), fees.fee${at}(99)]).toEqual([2, 198]));\n`,
  ).join('')}`;

export function mutation(open) {
  const sandbox = withPlugin(open()).write({
    // By hand, Stryker's sandbox cannot reach the workspace's preset.
    'packages/money/jest.config.js': open().read('jest.preset.js'),
    '.codedecay/config.yml': {
      projects: { money: { toolAdapters: { stryker: { minScore: 0 } } } },
      safety: { allowCommands: true },
    },
  });
  for (const name of FILES)
    sandbox.write({
      [`packages/money/src/${name}.ts`]: SOURCE,
      [`packages/money/src/${name}.spec.ts`]: testsOf(name),
    });
  sandbox
    .write({ 'packages/money/src/fees.ts': SOURCE.replace(/^(.*\n){10}/, '') })
    .append('.gitignore', 'reports\n')
    .commit()
    .write({ 'packages/money/src/fees.ts': SOURCE });

  const survivorsByHand = (run) =>
    succeeds(run) &&
    sandbox
      .json('packages/money/reports/mutation/mutation.json')
      .files['src/fees.ts'].mutants.filter(
        ({ status, location }) => status === 'Survived' && location.start.line <= 10,
      ).length;
  const byHand = (pattern) => ({
    sandbox,
    command: `cd packages/money && stryker run --testRunner jest --reporters json --mutate ${pattern}`,
    answer: survivorsByHand,
  });
  const gate = {
    sandbox,
    command: 'nx run money:codedecay-execute',
    env: { NX_BASE: 'main' },
    before: () => withoutCache(sandbox.write({ '.codedecay/local': null }))(),
    answer: (run) =>
      succeeds(run) && sandbox.report().findings.filter(({ rule }) => rule === 'surviving-mutant').length,
  };
  const tasks = [];
  const timed = {
    ...gate,
    answer: (run) => tasks.push(sandbox.report().toolAdapters[0].durationMs / 1000) && gate.answer(run),
  };
  const [ours, whole, ranged] = compare(
    [timed, byHand(FILES.map((name) => `src/${name}.ts`).join(',')), byHand('src/fees.ts:1-10')],
    { warmUp: false },
  );
  const task = { seconds: median(tasks) };
  return [
    ratio('Mutation verdict on 10 lines, beside the whole project', ours, whole, 0.1),
    ratio('Our mutation task, beside a range typed by hand', task, ranged, 1.2),
  ];
}
