// Each row gets `open`, which makes a fresh copy of the Nx example, and returns lines of the result.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installPrograms } from '../real-adapters/tools.mjs';
import { compare, ratio, succeeds } from './measure.mjs';
import { configure, range, withManyProjects, withPlugin } from './workspaces.mjs';

const withoutCache = (sandbox) => () => rmSync(join(sandbox.folder, 'nx'), { recursive: true, force: true });
const gateSays = (sandbox, passed, cached) => (run) => {
  const { summary, toolAdapters } = sandbox.report();
  return succeeds(run) && summary.passed === passed && toolAdapters.every((entry) => entry.cached === cached);
};

function pairOf200(open) {
  return [withPlugin(withManyProjects(open(), 200)).commit(), withManyProjects(open(), 200).commit()];
}

export const rows = {
  cached(open) {
    const [ours, plain] = pairOf200(open);
    const sides = compare([
      { sandbox: ours, command: 'nx run-many -t codedecay-execute', answer: gateSays(ours, 200, true) },
      { sandbox: plain, command: 'nx run-many -t noop', answer: succeeds },
    ]);
    return [ratio('Fully cached gate, 200 projects', ...sides, 3)];
  },

  cold(open) {
    const [ours, plain] = pairOf200(open);
    const sides = [
      {
        sandbox: ours,
        command: 'nx run-many -t codedecay-execute',
        before: withoutCache(ours),
        answer: gateSays(ours, 200, false),
      },
      { sandbox: plain, command: 'nx run-many -t tool', before: withoutCache(plain), answer: succeeds },
    ];
    return [ratio('Cold gate with a trivial tool, 200 projects', ...compare(sides, { warmUp: false }), 3)];
  },

  graph(open) {
    const pair = pairOf200(open);
    const both = (command) => compare(pair.map((sandbox) => ({ sandbox, command, answer: succeeds })));
    return [
      ratio('Building the graph, 200 projects', ...both('nx show projects'), 1.15),
      ratio("The user's own cached build, 200 projects", ...both('nx run-many -t build'), 1.15),
    ];
  },

  coverage(open) {
    const [ours, plain] = [configure(withPlugin(open()), { coverage: true }), open()].map((sandbox) =>
      sandbox.commit().append('packages/money/src/price.ts', '// Changed.\n'),
    );
    const sides = [
      {
        sandbox: ours,
        command: 'nx affected -t codedecay-execute',
        before: withoutCache(ours),
        answer: gateSays(ours, 2, false),
      },
      {
        sandbox: plain,
        command: 'nx affected -t test --coverage',
        before: withoutCache(plain),
        answer: succeeds,
      },
    ];
    return [ratio('Cold coverage on two Jest projects', ...compare(sides), 1.2)];
  },

  mutation(open) {
    // Each function has five lines and nine mutants.
    const rule = (at, limit) =>
      `export function fee${at}(n: number) {\n  const over = n > ${limit};\n  if (over) return n * 2;\n  return n + 1;\n}\n`;
    const source = (limitOf) =>
      range(120)
        .map((at) => rule(at, limitOf(at)))
        .join('');
    const tests = range(120).map(
      (at) => `it('fee${at}', () => expect([fees.fee${at}(1), fees.fee${at}(99)]).toEqual([2, 198]));\n`,
    );
    const sandbox = withPlugin(open()).write({
      'packages/money/src/fees.ts': source(() => 10).replace(/^(.*\n){10}/, ''),
      'packages/money/src/fees.spec.ts': `import * as fees from './fees';\n${tests.join('')}`,
      // By hand, Stryker's sandbox cannot reach the workspace's preset.
      'packages/money/jest.config.js': open().read('jest.preset.js'),
      '.codedecay/config.yml': {
        projects: { money: { toolAdapters: { stryker: { minScore: 0 } } } },
        safety: { allowCommands: true },
      },
    });
    sandbox
      .append('.gitignore', 'reports\n')
      .commit()
      .write({ 'packages/money/src/fees.ts': source(() => 10) });

    const survivorsByHand = (run) =>
      succeeds(run) &&
      JSON.parse(sandbox.read('packages/money/reports/mutation/mutation.json')).files[
        'src/fees.ts'
      ].mutants.filter(({ status, location }) => status === 'Survived' && location.start.line <= 10).length;
    const byHand = (range) => ({
      sandbox,
      command: `cd packages/money && stryker run --testRunner jest --reporters json --mutate src/fees.ts${range}`,
      answer: survivorsByHand,
    });
    const gate = {
      sandbox,
      command: 'nx run money:codedecay-execute',
      env: { NX_BASE: 'main' },
      before: withoutCache(sandbox),
      answer: (run) =>
        succeeds(run) && sandbox.report().findings.filter(({ rule }) => rule === 'surviving-mutant').length,
    };
    const tasks = [];
    const timed = {
      ...gate,
      answer: (run) => tasks.push(sandbox.report().toolAdapters[0].durationMs / 1000) && gate.answer(run),
    };
    const [ours, whole, ranged] = compare([timed, byHand(''), byHand(':1-10')], { warmUp: false });
    const task = { seconds: tasks.sort((a, b) => a - b)[Math.floor(tasks.length / 2)] };
    return [
      ratio('Mutation verdict on 10 lines, beside the whole project', ours, whole, 0.1),
      ratio('Our mutation task, beside a range typed by hand', task, ranged, 1.2),
    ];
  },

  lcov(open, plan) {
    const sandbox = configure(open().write({ packages: null, 'nx.json': null }), {
      coverage: { reportPaths: 'lcov.info' },
    }).append('.gitignore', 'lcov.info\nresult.json\n');
    const text = (mark) =>
      range(560)
        .map((line) => `call(${line % 50 === 7 ? mark : 0});\n`)
        .join('');
    const files = (count, mark) =>
      Object.fromEntries(range(count).map((at) => [`src/d${at % 100}/f${at}.js`, text(mark)]));
    sandbox.write(files(10_000, 0)).commit().write(files(50, 1));
    const records = range(560)
      .map((line) => `DA:${line + 1},${line % 3}\n`)
      .join('');
    sandbox.write({
      'lcov.info': Object.keys(files(10_000, 0))
        .map((file) => `SF:${file}\n${records}end_of_record\n`)
        .join(''),
    });

    installPrograms({ pypi: { 'diff-cover': 'diff-cover' } }, sandbox.folder, plan);
    const sides = compare([
      {
        sandbox,
        command: 'codedecay execute --base main',
        answer: () => sandbox.report().change.files.flatMap(({ uncovered }) => uncovered).length,
      },
      {
        sandbox,
        command: `${sandbox.folder}/bin/diff-cover lcov.info --compare-branch=main --format json:result.json`,
        answer: () => JSON.parse(sandbox.read('result.json')).total_num_violations,
      },
    ]);
    return [
      ratio('50 changed files against 50 MB of LCOV: CPU', ...sides, 0.33, 'cpu'),
      ratio('The same: peak memory', ...sides, 1, 'memory'),
    ];
  },

  scale(open) {
    const sides = [2000, 200].map((count) => {
      const sandbox = withManyProjects(open(), count).write({ 'node_modules/nx': null });
      const reports = range(count).map((at) => [
        `packages/p${at}/lcov.info`,
        sandbox.read(`packages/p${at}/saved.txt`),
      ]);
      sandbox
        .write({
          '.codedecay/config.yml': {
            projects: { 'p*': { toolAdapters: { coverage: { reportPaths: 'lcov.info' } } } },
          },
        })
        .commit();
      for (const at of range(count)) sandbox.write({ [`packages/p${at}/src/index.js`]: 'changed();\n' });
      sandbox.write(Object.fromEntries(reports));
      return {
        sandbox,
        command: 'codedecay doctor && codedecay execute --base main',
        answer: gateSays(sandbox, count, false),
      };
    });
    const medians = compare(sides);
    return [
      ratio('Doctor to report, 2,000 projects beside 200: time', ...medians, 11),
      ratio('The same: peak memory', ...medians, 11, 'memory'),
    ];
  },

  help(open) {
    const sandbox = open();
    return [
      ratio(
        'codedecay --help',
        ...compare(
          ['codedecay --help', 'node -e 0'].map((command) => ({ sandbox, command, answer: succeeds })),
        ),
        3,
      ),
    ];
  },
};
