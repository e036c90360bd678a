import { installPrograms } from '../../real-adapters/tools.mjs';
import { compare, gateSays, ratio, succeeds } from '../measure.mjs';
import { configure, range, withManyProjects } from '../workspaces.mjs';

export function lcov(open, plan) {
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
      answer: () => sandbox.json('result.json').total_num_violations,
    },
  ]);
  return [
    ratio('50 changed files against 50 MB of LCOV: CPU', ...sides, 0.33, 'cpu'),
    ratio('The same: peak memory', ...sides, 1, 'memory'),
  ];
}

export function scale(open) {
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
}

export function help(open) {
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
}
