import { createWorkspace } from '@codedecay/testing';

const source = (name, body) => `exports.${name} = (n) => {\n  return ${body};\n};\n`;

/** Each test file notes which start of the runner it belongs to. */
async function undoIn(sources, tests) {
  const outside = createWorkspace({ log: '' });
  const spec = (name, body) =>
    `const assert = require('assert');\nrequire('fs').appendFileSync('${outside.path('log')}', process.ppid + ' ${name}\\n');\nrequire('node:test')('${name}', () => { ${body} });\n`;
  const filesOf = (side) =>
    Object.fromEntries(
      Object.entries(sources).map(([name, bodies]) => [`${name}.js`, source(name, bodies[side])]),
    );
  const report = await createWorkspace({
    'package.json': { scripts: { test: 'node --test' } },
    ...filesOf(0),
  })
    .write(
      Object.fromEntries(Object.entries(tests).map(([name, body]) => [`${name}.test.js`, spec(name, body)])),
    )
    .withTools()
    .configure({ toolAdapters: { coverage: true, undo: true } })
    .commit()
    .write(filesOf(1))
    .execute({ base: 'main' });
  const starts = new Map();
  for (const [start, name] of outside
    .read('log')
    .trim()
    .split('\n')
    .map((line) => line.split(' ')))
    starts.set(start, [...(starts.get(start) ?? []), name]);
  return {
    results: Object.fromEntries(report.change.edits.map(({ file, status }) => [file, status])),
    // The first is for coverage.
    runs: [...starts.values()].slice(1).flat(),
  };
}

const DOUBLES = ['n', 'n * 2'];
const checks = (name) => `assert.equal(require('./${name}').${name}(3), 6);`;
const calls = (name) => `require('./${name}').${name}(3);`;

it('repeats each failure after a control, and runs only the test files that load the edit', async () => {
  const { results, runs } = await undoIn(
    { a: DOUBLES, b: DOUBLES },
    { a: checks('a'), b: calls('b'), x: '' },
  );
  expect(results).toEqual({ 'a.js': 'pinned', 'b.js': 'undone' });
  // Who reaches what, both trials, and then the control and the repeat of the one that has failed.
  // Which warm runner takes which of them depends on the free cores.
  expect(runs.toSorted()).toEqual(['a', 'a', 'a', 'a', 'b', 'b']);
});

it("takes no failure for an edit's that another edit may have caused", async () => {
  // Only with its own edit undone does `a` load `b`, and its test then needs the edit of `b`.
  const { results } = await undoIn(
    { a: ["require('./b').b(n)", 'n * 2'], b: DOUBLES },
    { a: checks('a'), b: checks('b') },
  );
  expect(results).toEqual({ 'a.js': 'undone', 'b.js': 'pinned' });
});

it('finds a test that loads the file by a name that no import shows', async () => {
  const hidden = "assert.equal(module['req' + 'uire'](process.cwd() + '/a').a(3), 6);";
  expect((await undoIn({ a: DOUBLES }, { a: calls('a'), x: '', z: hidden })).results).toEqual({
    'a.js': 'pinned',
  });
});

it('names an untested edit beside a tested one in the same function', async () => {
  const code = (factor, ending) =>
    `exports.save = (n, store) => {\n  store.put(n)${ending};\n  return n * ${factor};\n};\n`;
  const report = await createWorkspace({
    'package.json': { scripts: { test: 'node --test' } },
    'a.js': code(1, '.catch(() => {})'),
    'a.test.js': `require('node:test')('saves', () => require('assert').equal(require('./a').save(3, { put: async () => {} }), 6));`,
  })
    .configure({ toolAdapters: { undo: true } })
    .commit()
    .write({ 'a.js': code(2, '') })
    .execute({ base: 'main' });
  expect(report.change.edits).toMatchObject([
    { line: 2, status: 'undone' },
    { line: 3, status: 'pinned' },
  ]);
});
