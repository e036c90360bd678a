// The memory against no memory, over random edits. Tests run in this process, so that a step takes milliseconds.
import { posix } from 'node:path';
import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { Recollection } from '../../../../adapters/src/trials/recollection';
import { createWorkshop } from '../context';

const STEPS = Number(process.env.CACHE_MODEL_STEPS ?? 150);
const SEED = Number(process.env.CACHE_MODEL_SEED ?? 3);
const NAMES = ['a', 'b', 'c'];

const source = (name, value) =>
  `${name === 'a' && value === 2 ? "require('./b').f(1);\n" : ''}exports.f = (n) => n + ${value + 1};\nexports.g = (n) => n * ${name === 'b' ? "require('./c').f(1)" : 2};\n`;
const LOADS = [
  (name) => `require('./${name}')`,
  () => "require('./barrel')",
  () => "require('./' + readFileSync('pick.txt'))",
];
const ASSERTS = ['() => {}', '(a, b) => a === b || fail()', '(a, b) => Math.abs(a - b) < 3 || fail()'];
const check = (call) => `test('${call}', () => same(unit.${call}, today((own) => own.${call}, unit)));\n`;
const spec = (name, value) =>
  `const unit = ${LOADS[value](name)};\nconst { same } = require('./test-helpers');\n${check("f(require('./fixtures/n.json'))".replaceAll("'", '"'))}`;

const EDITS = {
  source: (name, value) => ({ [`${name}.js`]: source(name, value) }),
  comment: (name, value, files) => ({
    [`${name}.js`]: `${'// A note.\n'.repeat(value)}${files[`${name}.js`].replaceAll('// A note.\n', '')}`,
  }),
  test: (name, value) => ({ [`${name}.test.js`]: spec(name, value) }),
  'added test': (name, value, files) => ({
    [`${name}.test.js`]: (files[`${name}.test.js`] ?? spec(name, 0)).slice(0, 2000) + check(`g(${value})`),
  }),
  'removed test': (name) => ({ [`${name}.test.js`]: null }),
  barrel: (name) => ({ 'barrel.js': `module.exports = require('./${name}');\n` }),
  helper: (_, value) => ({ 'test-helpers.js': `exports.same = ${ASSERTS[value]};\n` }),
  fixture: (_, value) => ({ 'fixtures/n.json': `${value}` }),
  data: (name) => ({ 'pick.txt': name }),
  docs: (name, value) => ({ 'README.md': `${name}${value}` }),
};

/** Runs one test file, and says whether it failed and what it loaded. */
function runTests(files, file, original = files) {
  const loaded = new Set();
  const origins = new Map();
  const load = (from, path, texts) => {
    const name = posix.normalize(/\.(js|json)$/.test(path) ? path : `${path}.js`);
    if (texts === files) loaded.add(name);
    if (name.endsWith('.json')) return JSON.parse(texts[name]);
    const module = { exports: {} };
    const globals = {
      module,
      exports: module.exports,
      require: (next) => load(name, next, texts),
      readFileSync: (data) => texts[data],
      test: (_, body) => body(),
      fail: () => JSON.parse('wrong'),
      // Stands for the values that a person would write into the test.
      today: (call, unit) => call(load(name, origins.get(unit), { ...original })),
    };
    new Function(...Object.keys(globals), texts[name])(...Object.values(globals));
    origins.set(module.exports, name);
    return module.exports;
  };
  try {
    load('', file, files);
    return { loaded, hasFailed: false };
  } catch {
    return { loaded, hasFailed: true };
  }
}

function outcomeOf(files, { file, edits: [{ start, end, text }] }) {
  const planted = { ...files, [file]: files[file].slice(0, start) + text + files[file].slice(end) };
  const tests = Object.keys(files)
    .filter((name) => name.endsWith('.test.js') && files[name])
    .sort();
  const reaching = tests.filter((test) => runTests(files, test).loaded.has(file));
  const killers = reaching
    .filter((test) => runTests(planted, test, files).hasFailed)
    .map((test) => ({ name: test, file: test }));
  return killers.length > 0
    ? { status: 'killed', killers }
    : reaching.length > 0
      ? { status: 'survived', files: reaching }
      : { status: 'unloaded' };
}

it.each(['jest', 'mocha'])(
  `gives what a trial would give after each of ${STEPS} random edits, in a suite like %s's`,
  (runner) => {
    const start = ['barrel', 'helper', 'fixture', 'data'].map((edit) => EDITS[edit]('a', 1));
    const files = Object.assign(
      {},
      ...start,
      ...NAMES.flatMap((name) => [EDITS.source(name, 0), EDITS.test(name, 0)]),
    );
    const workspace = createWorkspace(files).commit();
    const base = workspace.git('rev-parse', 'HEAD');
    const suite = { runner, cwd: '.', args: [], launcher: [], env: {} };
    const key = { check: { id: 'shop:stryker', project: 'shop', root: '.', cache: true, suites: [suite] } };
    const counts = { recalled: 0, tried: 0 };

    const steps = fc.sample(
      fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.constantFrom(...NAMES), fc.nat(2)),
      { seed: SEED, numRuns: STEPS },
    );
    for (const [at, [edit, name, value]] of steps.entries()) {
      const changes = EDITS[edit](name, value, files);
      Object.assign(files, changes);
      const snapshots = Object.keys(files).map((file) => ({ file }));
      const { memory } = createWorkshop(
        key,
        { workspace: new Folder(workspace.write(changes).root), projects: [], base, snapshots },
        '',
      );
      const context = {
        check: key.check,
        memory: (record) => memory.record(record),
        coverageSoFar: () => undefined,
      };
      const recollection = new Recollection(context, (file) => files[file]);
      const tester = { context, suite };

      for (const file of NAMES.map((one) => `${one}.js`)) {
        for (const { index } of files[file].matchAll(/(?<=n )[+*]/g)) {
          const fault = { file, edits: [{ start: index, end: index + 1, text: '-' }] };
          const [known, fresh] = [recollection.recall(tester, fault), outcomeOf(files, fault)];
          expect({ at, edit, file, status: (known ?? fresh).status }).toEqual({
            at,
            edit,
            file,
            status: fresh.status,
          });
          if (edit === 'docs' || edit === 'comment') expect(known ?? at === 0).toBeTruthy();
          counts[known ? 'recalled' : 'tried']++;
          recollection.keep(tester, fault, known ?? fresh);
        }
      }
      memory.save();
    }
    expect(Math.min(counts.recalled, counts.tried)).toBeGreaterThan(STEPS);
  },
  STEPS * 1000,
);
