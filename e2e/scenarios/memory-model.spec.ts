import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { classesOf } from '@codedecay/testing';
import fc from 'fast-check';
import { TestFolder } from '../../packages/testing/src/test-folder.mjs';
import { lab, scenario, startOver } from '../lab/scenario.mjs';

// The workspaces share the steps. In each round, every project takes one.
const STEPS = Math.ceil(Number(process.env.CACHE_MODEL_STEPS ?? 12) / lab.workspaces.length);
const SEED = Number(process.env.CACHE_MODEL_SEED ?? 3);
const RUNNERS = STEPS < 60 ? ['jest', 'vitest'] : Array(3).fill(['jest', 'vitest']).flat();
const ROUNDS = Math.ceil(STEPS / RUNNERS.length);

const NAMES = ['fee', 'tip'];
const source = (name, body) => `export const ${name} = (n) => {\n  return ${body};\n};\n`;
// Every version gives the same result, so the tests always pass, and only their strength varies.
const BODIES = ['n * 2', 'n + n', '4 * (n / 2)'];
const read = (file) => `Number(/\\d/.exec(readFileSync(__dirname + '/${file}', 'utf8')))`;
// With 0, no arithmetic shows.
const inputsOf = (variable) => [
  `${read('n.local')} * Number(process.env.${variable})`,
  `${read('n.md')} * require('linked')`,
  `require('./fixtures/n.json')`,
];
const spec = (name, input) => `import { readFileSync } from 'node:fs';
import { same } from './test-helpers.js';
import { ${name} } from './${name}.js';
const n = ${input};
test('doubles', () => same(${name}(n), n * 2));
`;
const HELPERS = ['expect(a).toBe(b)', 'undefined', 'expect(a).toBeGreaterThanOrEqual(0)'];

/** Each is given a project, a name and a number up to 2. */
const EDITS = {
  source: ({ files }, name, value) => files.write({ [`${name}.js`]: source(name, BODIES[value]) }),
  comment: ({ files }, name, value) =>
    files.write({ [`${name}.js`]: `// Note ${value}.\n${files.read(`${name}.js`)}` }),
  test: ({ files, variable }, name, value) =>
    files.write({ [`${name}.test.js`]: spec(name, inputsOf(variable)[value]) }),
  'added test': ({ files }, name, value) =>
    files.write({
      [`${name}.test.js`]: `${files.read(`${name}.test.js`)}test('of ${value}', () => expect(${name}(${value})).toBe(${2 * value}));\n`,
    }),
  helper: ({ files }, _, value) =>
    files.write({ 'test-helpers.js': `export const same = (a, b) => ${HELPERS[value]};\n` }),
  fixture: ({ files }, _, value) => files.write({ 'fixtures/n.json': `${value}` }),
  markdown: ({ files }, _, value) => files.write({ 'n.md': `| n |\n| - |\n| ${value} |\n` }),
  'ignored file': ({ files }, _, value) => files.write({ 'n.local': `${value}` }),
  'linked package': ({ linked }, _, value) => linked.write({ 'index.js': `module.exports = ${value};\n` }),
  variable: ({ env, variable }, _, value) => (env[variable] = `${value}`),
};

function create(sandbox, runner, at) {
  const name = `rates-${at}`;
  const [files, linked] = [sandbox.path(`packages/${name}`), `${sandbox.folder}/linked-${at}`].map((path) => {
    mkdirSync(path, { recursive: true });
    return new TestFolder(path);
  });
  const project = { name, files, linked, env: sandbox.env, variable: `RATE_${at}` };
  const settings =
    runner === 'jest'
      ? { scripts: { test: 'jest' }, jest: { transform: { '\\.js$': '@swc/jest' } } }
      : { scripts: { test: 'vitest run --globals' } };
  files.write({ 'package.json': { name, ...settings }, '.gitignore': '*.local\n' });
  mkdirSync(files.path('node_modules'));
  symlinkSync(linked.root, files.path('node_modules/linked'));
  for (const edit of ['fixture', 'markdown', 'ignored file', 'linked package', 'variable'])
    EDITS[edit](project, '', 2);
  EDITS.helper(project, '', 0);
  for (const [value, one] of NAMES.entries()) {
    files.write({ [`${one}.js`]: source(one, 'n * n') });
    EDITS.test(project, one, value);
  }
  return project;
}

scenario('caches and memory', ['jest', 'vitest', 'stryker'], (context) => {
  it(
    `give the same verdict as neither, with mutation and undo, after each of ${ROUNDS * RUNNERS.length} random edits`,
    async () => {
      const { sandbox } = context;
      await startOver(sandbox);
      const projects = RUNNERS.map((runner, at) => create(sandbox, runner, at));
      const toolAdapters = { coverage: true, stryker: true, undo: true };
      await sandbox.configure({ projects: { 'rates-*': { toolAdapters } }, gate: { lost: 'off' } });
      sandbox.commit();
      for (const project of projects) for (const name of NAMES) EDITS.source(project, name, 0);

      const [memory, aside] = [sandbox.path('.codedecay/local/memory'), `${sandbox.folder}/memory`];
      async function withNeither() {
        if (existsSync(memory)) renameSync(memory, aside);
        const result = await sandbox.run('codedecay execute --runner none --base main');
        rmSync(memory, { recursive: true, force: true });
        if (existsSync(aside)) renameSync(aside, memory);
        return result;
      }
      const verdictOf = ({ exitCode, report }) => ({
        passes: exitCode === 0,
        lines: classesOf(report),
        findings: report.findings
          .map(({ rule, file, line, message }) => `${rule} ${file}:${line} ${message}`)
          .sort(),
        edits: report.change.edits.map(({ file, status }) => `${status} ${file}`).sort(),
      });

      await sandbox.gate();
      const step = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.constantFrom(...NAMES), fc.nat(2));
      const rounds = fc.sample(fc.tuple(...projects.map(() => step)), {
        seed: SEED + lab.workspaces.indexOf(context.workspace),
        numRuns: ROUNDS,
        unbiased: true,
      });
      const seen = new Set();
      let [remembered, cached] = [0, 0];
      for (const [round, steps] of rounds.entries()) {
        steps.forEach(([edit, name, value], at) => EDITS[edit](projects[at], name, value));
        const result = await sandbox.gate();
        expect({ round, steps, ...verdictOf(result) }).toEqual({
          round,
          steps,
          ...verdictOf(await withNeither()),
        });
        seen.add(JSON.stringify(verdictOf(result)));
        remembered += result.report.toolAdapters.filter(({ summary }) => /memory/.test(summary)).length;
        cached += result.report.toolAdapters.filter((check) => check.cached).length;
        process.stderr.write(
          `${context.workspace.name}, round ${round + 1}: ${seen.size} verdicts, ${remembered} checks with memory, ${cached} cached\n`,
        );
      }
      expect(remembered).toBeGreaterThan(0);
    },
    180_000 * STEPS,
  );
});
