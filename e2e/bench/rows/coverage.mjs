import { compare, ratio, succeeds } from '../measure.mjs';
import { configure, range, withoutCache, withPlugin } from '../workspaces.mjs';

const FUNCTIONS_PER_FILE = 10;

const fee = (at, more = '') => `export function fee${at}(n: number) {\n${more}  return n + ${at};\n}\n`;
const UNTESTED_BRANCH = '  if (n < 0) {\n    return 0;\n  }\n';
const source = (more) =>
  range(FUNCTIONS_PER_FILE)
    .map((at) => fee(at, at === 0 ? more : ''))
    .join('');
const tests = (file) =>
  `import * as fees from './${file}';\n${range(FUNCTIONS_PER_FILE)
    .map((at) => `it('fee${at}', () => expect(fees.fee${at}(1)).toBe(${at + 1}));\n`)
    .join('')}`;

/** Jest projects in TypeScript, each with a change that has one uncovered line. */
function withJestProjects(sandbox, projects, files) {
  const config = sandbox.read('packages/money/jest.config.js');
  const nxJson = sandbox.json('nx.json');
  sandbox.write({ packages: null, 'nx.json': { ...nxJson, targetDefaults: { test: { cache: true } } } });
  for (const at of range(projects)) {
    const root = `packages/p${at}`;
    sandbox.write({
      [`${root}/package.json`]: { name: `p${at}`, scripts: { test: 'jest' } },
      [`${root}/jest.config.js`]: config,
    });
    for (const file of range(files))
      sandbox.write({
        [`${root}/src/f${file}.ts`]: source(),
        [`${root}/src/f${file}.spec.ts`]: tests(`f${file}`),
      });
  }
  sandbox.append('.gitignore', 'coverage\n').commit();
  for (const at of range(projects)) sandbox.write({ [`packages/p${at}/src/f0.ts`]: source(UNTESTED_BRANCH) });
  return sandbox;
}

function measure(open, projects, files, target) {
  const [ours, plain] = [configure(withPlugin(open()), { coverage: true }), open()].map((sandbox) =>
    withJestProjects(sandbox, projects, files),
  );
  const missedIn = (at) => plain.read(`packages/p${at}/coverage/lcov.info`).match(/^DA:\d+,0$/gm).length;
  const sides = compare(
    [
      {
        sandbox: ours,
        command: 'nx affected -t codedecay-execute',
        before: withoutCache(ours),
        answer: (run) => succeeds(run) && ours.report().change.files.map(({ uncovered }) => uncovered.length),
      },
      {
        sandbox: plain,
        command: 'nx affected -t test --coverage',
        before: withoutCache(plain),
        answer: (run) => succeeds(run) && range(projects).map(missedIn),
      },
    ],
    { warmUp: false },
  );
  return ratio(
    `Cold coverage, ${projects} Jest projects of ${files * FUNCTIONS_PER_FILE} tests`,
    ...sides,
    target,
  );
}

export function coverage(open) {
  return [measure(open, 8, 20, 1.2), measure(open, 2, 1, 1.3)];
}
