import { existsSync, renameSync, rmSync } from 'node:fs';
import { classesOf, failuresOf } from '@codedecay/testing';
import fc from 'fast-check';
import { lab, scenario, startOver } from '../lab/scenario.mjs';

// The workspaces share the steps.
const STEPS = Math.ceil(Number(process.env.CACHE_MODEL_STEPS ?? 8) / lab.workspaces.length);
const SEED = Number(process.env.CACHE_MODEL_SEED ?? 3);

const NAMES = ['fee', 'tip', 'tax'];
const source = (name, body) => `exports.${name} = (n) => {\n  return ${body};\n};\n`;
// Every version gives the same result, so the tests always pass, and only their strength varies.
const BODIES = ['n * 2', 'n + n', '4 * (n / 2)'];
// The tests share a name, which is all that Stryker's Jest runner knows of them.
const spec = (name, input) =>
  `const { same } = require('./test-helpers');\nconst { ${name} } = require('./${name}');\nconst n = ${input};\ntest('doubles', () => same(${name}(n), n * 2));\n`;
const INPUTS = [
  '3',
  "require('./fixtures/n.json')",
  "Number(require('fs').readFileSync(__dirname + '/n.csv', 'utf8'))",
];
const HELPERS = ["require('assert').equal", '() => {}', "(a) => require('assert').ok(a >= 0)"];

const EDITS = {
  source: (name, value) => ({ [`${name}.js`]: source(name, BODIES[value]) }),
  comment: (name, value, read) => ({ [`${name}.js`]: `// Note ${value}.\n${read(`${name}.js`)}` }),
  test: (name, value) => ({ [`${name}.test.js`]: spec(name, INPUTS[value]) }),
  'added test': (name, value, read) => {
    const call = `require('./${NAMES[value]}').${NAMES[value]}(5)`;
    const test = `test('${NAMES[value]} of 5', () => require('assert').equal(${call}, 10));\n`;
    return { [`${name}.test.js`]: read(`${name}.test.js`) + test };
  },
  helper: (_, value) => ({ 'test-helpers.js': `exports.same = ${HELPERS[value]};\n` }),
  fixture: (_, value) => ({ 'fixtures/n.json': `${value}` }),
  data: (_, value) => ({ 'n.csv': `${value}` }),
};

scenario('caches and memory', ['jest', 'stryker'], (context) => {
  const root = 'packages/rates';
  const inside = (files) =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [`${root}/${file}`, text]));

  it(
    `give the same verdict as neither, with mutation and undo, after each of ${STEPS} random edits`,
    async () => {
      const { sandbox } = context;
      const base = Object.assign(
        { 'package.json': { name: 'rates', scripts: { test: 'jest' } } },
        ...['helper', 'fixture', 'data'].map((edit) => EDITS[edit]('', edit === 'helper' ? 0 : 2)),
        ...NAMES.map((name, at) => ({ [`${name}.js`]: source(name, 'n * n'), ...EDITS.test(name, at) })),
      );
      await startOver(sandbox, { files: inside(base) });
      const toolAdapters = { coverage: true, stryker: true, undo: true };
      await sandbox.configure({ projects: { rates: { toolAdapters } }, gate: { lost: 'off' } });
      sandbox.commit().write(inside(Object.assign({}, ...NAMES.map((name) => EDITS.source(name, 0)))));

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
        failures: failuresOf(report),
        edits: report.change.edits.map(({ file, status }) => `${status} ${file}`),
      });

      await sandbox.gate();
      const steps = fc.sample(
        fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.constantFrom(...NAMES), fc.nat(2)),
        { seed: SEED + lab.workspaces.indexOf(context.workspace), numRuns: STEPS },
      );
      const seen = new Set();
      let remembered = 0;
      for (const [at, [edit, name, value]] of steps.entries()) {
        sandbox.write(inside(EDITS[edit](name, value, (file) => sandbox.read(`${root}/${file}`))));
        const cached = await sandbox.gate();
        expect({ at, edit, ...verdictOf(cached) }).toEqual({ at, edit, ...verdictOf(await withNeither()) });
        seen.add(JSON.stringify(verdictOf(cached)));
        remembered += cached.report.toolAdapters.filter(({ summary }) => /memory/.test(summary)).length;
      }
      process.stderr.write(`${context.workspace.name}: ${seen.size} verdicts, ${remembered} with memory\n`);
      expect(remembered).toBeGreaterThan(0);
    },
    180_000 * STEPS,
  );
});
