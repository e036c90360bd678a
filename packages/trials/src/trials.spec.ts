import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { classesOf, createWorkspace, entryOf, REPOSITORY } from '@codedecay/testing';

const COMMANDS = { jest: 'jest', vitest: 'vitest run --globals' };

function gate(runner, change, base = {}) {
  const toModule = (text) =>
    runner === 'jest' || typeof text !== 'string'
      ? text
      : text
          .replace(/const (\{.*\}) = require\(('.*')\);/g, 'import $1 from $2;')
          .replace(/exports\.(\w+) =/g, 'export const $1 =');
  return createWorkspace({ 'package.json': { scripts: { test: COMMANDS[runner] } }, ...base })
    .withTools()
    .configure({ toolAdapters: { coverage: { runners: 'all' }, stryker: true }, gate: { credit: 'any' } })
    .commit()
    .write(Object.fromEntries(Object.entries(change).map(([file, text]) => [file, toModule(text)])))
    .execute({ base: 'main' });
}

/** Each file has one line, with two mutants. By hand, the tests miss one of them or, for a `proven` line, none. */
const salted = "exports.salt = (text) => text + 'pepper';\n";
const double = 'exports.double = (n) => n * 2;\n';
const uses = (name, file, body) => `const { ${name} } = require('./${file}');\n${body}\n`;
const STATE = {
  'before.js': salted,
  'before.test.js': uses(
    'salt',
    'before',
    "let made;\nbeforeAll(() => { made = salt('a'); });\ntest('same', () => expect(salt('a')).toBe(made));",
  ),
  'earlier.js': salted,
  'earlier.test.js': uses(
    'salt',
    'earlier',
    "let made;\ntest('makes', () => { made = salt('a'); });\ntest('same', () => expect(salt('a')).toBe(made));",
  ),
  'cache.js': salted,
  'cache.test.js': uses(
    'salt',
    'cache',
    "test('same', () => {\n  globalThis.made ??= salt('a');\n  expect(salt('a')).toBe(globalThis.made);\n});",
  ),
  'order.js': double,
  'order.test.js': uses(
    'double',
    'order',
    "const cart = [];\ntest('adds', () => { cart.push(1); });\ntest('needs it', () => { double(1); expect(cart).toEqual([1]); });",
  ),
  'counter.js': double,
  'counter.test.js': uses(
    'double',
    'counter',
    "test('first', () => {\n  process.env.CALLS = Number(process.env.CALLS ?? 0) + 1;\n  expect([double(3), process.env.CALLS]).toEqual([6, '1']);\n});",
  ),
  'snapshot.js': double,
  'snapshot.test.js': uses(
    'double',
    'snapshot',
    "test('doubles', () => { expect(double(3)).toMatchInlineSnapshot(`6`); });",
  ),
  'leftover.js': double,
  'leftover.test.js': `const { mkdirSync, rmdirSync } = require('node:fs');\n${uses('double', 'leftover', "test('works', () => { mkdirSync('work'); double(1).toFixed(); rmdirSync('work'); });")}`,
  'timers.js': double,
  'timers.test.js': uses(
    'double',
    'timers',
    "const born = Date.now();\ntest('fakes', () => { (globalThis.vi ?? jest).useFakeTimers({ now: born }); expect(double(3)).toBe(6); });",
  ),
  '100%.test.js': "const { double } = require('./snapshot');\ntest('runs', () => { double(1); });\n",
};

/** The loop stands for one that is too slow as long as it holds switches. */
const SLOWED = "test('ends', () => { if (!skips(1)) spin(/codedecay\\(\\d/.test(spin) ? Infinity : 0); });";

describe.each(Object.keys(COMMANDS))('with %s', (runner) => {
  it('kills nothing by the state that another trial has left, and loses no kill to it', async () => {
    const report = await gate(runner, STATE);
    const [weak, proven] = [{ weak: [1] }, { proven: [1] }];
    expect(classesOf(report)).toEqual({
      ...{ 'before.js': weak, 'earlier.js': weak, 'cache.js': weak, 'order.js': weak, 'leftover.js': weak },
      ...{ 'counter.js': proven, 'snapshot.js': proven, 'timers.js': proven },
    });
    // Two kills each in `counter`, `snapshot` and `timers`, and one in `leftover`.
    expect(entryOf(report, 'stryker').summary).toMatch(
      /^Results: 7 by reload, 9 by confirm\. Tests kill 7 of 16/,
    );
  });

  it('lets nothing that a reload keeps, as on a prototype, hide a fault or kill one', async () => {
    const isMarked = "const isMarked = () => 'once' in Array;\n";
    const marks = (name) => `test('marks', () => { mark(); expect(Array.${name}).toBe(1); });`;
    const add = (name) => `  Object.defineProperty(Array, '${name}', { value: (Array.${name} ?? 0) + 1 });\n`;
    const report = await gate(
      runner,
      {
        'kept.js': 'exports.mark = () => {\n  Object.assign(Array, { kept: 1 });\n};\n',
        'kept.test.js': uses('mark', 'kept', marks('kept')),
        'node.js': "exports.mark = () => {\n  process.getBuiltinModule('events').setMaxListeners(20);\n};\n",
        'node.test.js': uses(
          'mark',
          'node',
          "test('marks', () => { mark(); expect(process.getBuiltinModule('events').defaultMaxListeners).toBe(20); });",
        ),
        'once.js': `${isMarked}exports.mark = () => {\n  if (!isMarked())\n${add('once')}};\n`,
        'once.test.js': uses('mark', 'once', marks('once')),
      },
      {
        'once.js': `${isMarked}${runner === 'jest' ? 'exports.mark' : 'export const mark'} = () => {\n${add('once')}};\n`,
      },
    );
    const survivors = report.gaps.flatMap(({ faults }) => faults.map(({ diff }) => diff.after.trim()));
    expect(survivors).toEqual(['if (true)']);
  });

  it('kills nothing that fails only when its code runs a second time', async () => {
    const listens = "process.on('ask', () => {});\n";
    const clears = "process.removeAllListeners('ask');\n";
    const counts = "expect(process.listenerCount('ask')).toBe(1);";
    const once = `if (process.listenerCount('ask') > 1) throw new Error('Twice');\n`;
    const [head, tail] = [
      `${runner === 'jest' ? 'exports.start' : 'export const start'} = () => {\n`,
      '};\n',
    ];
    const report = await gate(
      runner,
      {
        'call.js': head + clears + listens + tail,
        'call.test.js': uses('start', 'call', `test('starts', () => { start(); ${counts} });`),
        'load.js': clears + listens + once + head + tail,
        'load.test.js': uses('start', 'load', "test('starts', () => start());"),
      },
      { 'call.js': head + listens + tail, 'load.js': listens + once + head + tail },
    );
    expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 4 by confirm\. Tests kill 0 of 4/);
  });

  it('takes a loop for endless by the clock, and not by its turns', async () => {
    const report = await gate(runner, {
      'loops.js':
        'exports.wait = (isDone) => {\n  for (let turn = 0; turn < 1e7; turn++)\n    if (isDone)\n      break;\n};\nexports.count = (n) => {\n  let steps = 0;\n  while (steps < n)\n    steps += 1;\n  return steps;\n};\n',
      'loops.test.js': uses(
        'wait, count',
        'loops',
        "test('waits', () => { wait(true); });\ntest('counts', () => expect(count(3)).toBe(3));",
      ),
    });
    expect(classesOf(report)['loops.js']).toMatchObject({ weak: [1, 2, 3], proven: [6, 8, 9] });
  });

  it('takes no loop for endless that only the switches make slow', async () => {
    const report = await gate(runner, {
      'skip.js': 'exports.skips = (n) => n > 0;\n',
      'loop.js': 'exports.spin = (turns) => {\n  for (let turn = 0; turn < turns; turn++);\n};\n',
      'loop.test.js': `const { skips } = require('./skip');\n${uses('spin', 'loop', SLOWED)}`,
    });
    expect(classesOf(report)['skip.js']).toEqual({ weak: [1] });
    expect(entryOf(report, 'stryker').summary).toContain('Tests kill 0 of');
  });

  it("takes a wait for endless by the test's own limit, and not by a shorter one", async () => {
    const report = await gate(runner, {
      'wait.js': 'exports.pause = (done) => {\n  const ms = 600 - 599;\n  setTimeout(done, ms);\n};\n',
      'wait.test.js': uses('pause', 'wait', "test('ends', () => new Promise((done) => pause(done)));"),
    });
    // With a plus, it waits for over a second, and passes.
    expect(classesOf(report)).toEqual({ 'wait.js': { proven: [1, 3], weak: [2] } });
    expect(entryOf(report, 'stryker').summary).toMatch(
      /^Results: 2 by reload, 1 by confirm\. Tests kill 2 of 3/,
    );
  });

  it('does not sit out the limit of a test that nothing can wake', async () => {
    // A run that waited for this limit would be ended as endless, and fall to a slower step.
    const report = await gate(
      runner,
      {
        'call.js': 'exports.call = (done) => {\n  done();\n};\n',
        'call.test.js': uses('call', 'call', "test('ends', () => new Promise((done) => call(done)));"),
      },
      { 'package.json': { scripts: { test: `${COMMANDS[runner]} --testTimeout=600000` } } },
    );
    expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 2 by reload\. Tests kill 2 of 2/);
  });

  it('gives a survivor its diff, its tests and the command that runs them', async () => {
    const report = await gate(runner, {
      'a.js': double,
      'a.test.js': uses('double', 'a', "test('zero', () => expect(double(0)).toBe(0));"),
      'b.test.js': "test('b', () => {});",
    });
    const [gap] = report.gaps;
    expect([gap.tests, gap.faults]).toMatchObject([
      ['zero'],
      [
        {
          diff: { after: expect.stringContaining('n / 2') },
          command: expect.stringMatching(new RegExp(`^npx ${runner} .*a\\.test\\.js(?!.*b\\.test)`)),
        },
      ],
    ]);
  });
});

it('kills nothing by what an earlier pass has left in the page', async () => {
  const writes = {
    head: [
      "document.head.append(Object.assign(document.createElement('title'), { text: name }))",
      'document.title',
    ],
    root: ['document.documentElement.lang ||= name', 'document.documentElement.lang'],
    listener: [
      "document.addEventListener('ask', (event) => event.detail.push(name))",
      "(() => { const detail = []; document.dispatchEvent(new CustomEvent('ask', { detail })); return detail[0]; })()",
    ],
  };
  const files = Object.entries(writes).map(([file, [write, read]]) => [
    { [`${file}.js`]: `export const name = 'shop';\n\nexport const show = () => ${write};\n` },
    {
      [`${file}.js`]: `export const name = 'cart';\n\nexport const show = () => ${write};\n`,
      [`${file}.test.js`]: uses(
        'name, show',
        file,
        `test('shows', () => { show(); expect(${read}).toBe(name); });`,
      ),
    },
  ]);
  const [base, change] = [0, 1].map((at) => Object.assign({}, ...files.map((pair) => pair[at])));
  const test = `${COMMANDS.vitest} --environment=jsdom`;
  const report = await gate('vitest', change, { ...base, 'package.json': { scripts: { test } } });
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 3 by confirm\. Tests kill 0 of 3/);
});

it('takes no test for stuck that a timer, a program or a thread will wake', async () => {
  const waits = {
    timer: 'AbortSignal.timeout(ms).onabort = done',
    program: "spawn(process.execPath, ['-e', `setTimeout(() => {}, ${ms})`]).on('exit', done)",
    thread: "new Worker(`setTimeout(() => {}, ${ms})`, { eval: true }).on('exit', done)",
  };
  const head =
    "const { spawn } = require('node:child_process');\nconst { Worker } = require('node:worker_threads');\n";
  const files = Object.entries(waits).flatMap(([name, wait]) => [
    [`${name}.js`, 'exports.ms = 900 - 899;\n'],
    [`${name}.test.js`, head + uses('ms', name, `test('ends', () => new Promise((done) => { ${wait}; }));`)],
  ]);
  const report = await gate('vitest', Object.fromEntries(files));
  expect(entryOf(report, 'stryker').summary).toMatch(/Tests kill 0 of 3/);
});

it('lets no other survivor hide a fault that only a later test notices', async () => {
  const report = await gate(
    'vitest',
    {
      'pool.js':
        'let open = 0;\nexports.take = () => ++open;\nexports.drop = (isOpen) => {\n  if (isOpen)\n    open -= 1;\n};\n',
      'pool.test.js': uses(
        'take, drop',
        'pool',
        "test('drops', () => drop(take()));\ntest('has room', () => expect(take() > 2).toBe(false));",
      ),
      'other.test.js': "test('other', () => {});",
    },
    { 'package.json': { scripts: { test: `${COMMANDS.vitest} --no-isolate` } } },
  );
  const survivors = report.gaps.flatMap(({ faults }) => faults.map(({ diff }) => diff.after.trim()));
  expect(survivors).toContain('if (false)');
  expect(survivors).not.toContain('open += 1;');
});

it('lets no server of the global set-up hide a fault by what an earlier trial has sent it', async () => {
  const setUp = `import { createServer } from 'node:http';
export default async () => {
  let method = 'none';
  const server = createServer((request, response) => response.end((method = request.method === 'GET' ? method : request.method)));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  process.env.STORE = 'http://127.0.0.1:' + server.address().port;
  return () => server.close();
};`;
  const report = await gate(
    'vitest',
    {
      'save.js': 'exports.save = async (url, options) => {\n  await fetch(url, options);\n};\n',
      'save.test.js': uses(
        'save',
        'save',
        "test('saves', async () => {\n  await save(process.env.STORE, { method: 'PUT' });\n  expect(await (await fetch(process.env.STORE)).text()).toBe('PUT');\n});",
      ),
    },
    { 'set-up.mjs': setUp, 'vitest.config.mjs': "export default { test: { globalSetup: 'set-up.mjs' } };" },
  );
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 2 by restart\..* Tests kill 2 of 2/);
});

it('runs tests that take a fixed port alone', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  const listens = `test('serves', async () => {
    const server = require('node:net').createServer();
    await new Promise((resolve, reject) => server.on('error', reject).listen(${port}, '127.0.0.1', resolve));
    await new Promise((resolve) => setTimeout(resolve, 100));
    try { price(1); } finally { server.close(); }
  });`;
  const report = await gate('jest', {
    'price.js': 'exports.price = (n) => (n > 1 && n < 9 ? n * 2 : n + 1);\n',
    'price.test.js': uses('price', 'price', listens),
  });
  expect(entryOf(report, 'stryker').summary).toMatch(
    /^Results: \d+ by confirm\. Trials ran one at a time.* kill 0 of/,
  );
});

it('runs tests that use one file outside the copy alone', async () => {
  const outside = createWorkspace({ note: '', clashes: '' });
  const [note, clashes] = ['note', 'clashes'].map((name) => JSON.stringify(outside.path(name)));
  const writes = `const fs = require('node:fs');
  test('notes', async () => {
    const own = String(Math.random());
    fs.writeFileSync(${note}, own);
    await new Promise((resolve) => setTimeout(resolve, 100));
    fs.appendFileSync(${clashes}, fs.readFileSync(${note}, 'utf8') === own ? '' : 'x');
    price(1);
  });`;
  const report = await gate('jest', {
    'price.js': 'exports.price = (n) => (n > 1 && n < 9 ? n * 2 : n + 1);\n',
    'price.test.js': uses('price', 'price', writes),
  });
  expect(outside.read('clashes')).toBe('');
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: \d+ by confirm\. Trials ran one at a time/);
});

it.each(['jest', 'vitest'])('ends a run of plain text under %s at its first failure', async (runner) => {
  const outside = createWorkspace({ log: '' });
  const log = JSON.stringify(outside.path('log'));
  const report = await gate(runner, {
    'unit.js': "exports.unit = 'kg';\n",
    'unit.test.js': uses(
      'unit',
      'unit',
      `const { appendFileSync } = require('node:fs');
      let weighed = 'kg';
      test('weighs', () => expect((weighed = unit)).toBe('kg'));
      test('goes on', () => appendFileSync(${log}, weighed ? '' : 'x'));`,
    ),
  });
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 1 by confirm\. Tests kill 1 of 1 /);
  expect(outside.read('log')).toBe('');
});

it('hears the switches of a test that mocks JSON.stringify, and leaves it mocked when it fails', async () => {
  const report = await gate('vitest', {
    'double.js': double,
    'double.test.js': uses(
      'double',
      'double',
      `test('doubles', () => {
        const spy = vi.spyOn(JSON, 'stringify').mockReturnValue('');
        if (double(3) !== 6) throw new Error('It is wrong.');
        spy.mockRestore();
      });`,
    ),
  });
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 2 by reload\. Tests kill 2 of 2 /);
});

it('goes on after a failure that Jest retries', async () => {
  const report = await gate('jest', {
    'unit.js': "exports.unit = 'kg';\n",
    'unit.test.js': uses(
      'unit',
      'unit',
      `jest.retryTimes(1);
      let tries = 0;
      test('settles', () => expect(unit || tries++).toBeTruthy());
      test('weighs', () => expect(unit).toBe('kg'));`,
    ),
  });
  expect(classesOf(report)).toEqual({ 'unit.js': { proven: [1] } });
});

it('lets Vite serve an installed set-up file to a browser-like environment in the copy', async () => {
  const workspace = createWorkspace({
    '.gitignore': 'node_modules\n',
    'package.json': { type: 'module', scripts: { test: 'vitest run --globals' } },
    'node_modules/kit/setup.js': 'globalThis.six = 6;\n',
    'page.js':
      "export default { name: 'page', viteEnvironment: 'client', setup: () => ({ teardown() {} }) };\n",
    'node_modules/kit/package.json': { type: 'module', main: 'plugin.js' },
    'node_modules/kit/plugin.js':
      "export default { name: 'kit', config: () => ({ test: { setupFiles: [import.meta.dirname + '/setup.js'] } }) };\n",
    'vitest.config.js':
      "import kit from 'kit';\nexport default { plugins: [kit], test: { environment: './page.js' } };\n",
  });
  for (const name of ['.bin', 'vitest', '@vitest'])
    symlinkSync(join(REPOSITORY, 'node_modules', name), workspace.path(`node_modules/${name}`));
  const report = await workspace
    .configure({ toolAdapters: { coverage: { runners: 'all' }, stryker: true } })
    .commit()
    .write({
      'double.js': 'export const double = (n) => n * 2;\n',
      'double.test.js':
        "import { double } from './double';\ntest('doubles', () => expect(double(3)).toBe(six));\n",
    })
    .execute({ base: 'main' });

  expect([classesOf(report), report.findings]).toEqual([{ 'double.js': { proven: [1] } }, []]);
});

it('keeps reloading a test file after one fault has left something behind in its worker', async () => {
  const report = await gate('vitest', {
    'lock.js': `exports.release = (held) => {\n  held.clear();\n};\n${double}`,
    'lock.test.js': uses(
      'release, double',
      'lock',
      "const held = (Math.held ??= new Set());\ntest('frees', () => { expect(held.size).toBe(0); release(held.add(1)); expect([held.size, double(3)]).toEqual([0, 6]); });",
    ),
  });
  expect(entryOf(report, 'stryker').summary).toMatch(
    /^Results: 2 by reload, 2 by confirm\. Tests kill 4 of 4/,
  );
});

it('stays quick where the tests hang once with no fault in them', async () => {
  const counter = JSON.stringify(createWorkspace({}).path('runs.txt'));
  const hangs = `fs.appendFileSync(${counter}, 'x');\nwhile (fs.readFileSync(${counter}, 'utf8') === 'xx');`;
  const report = await gate('jest', {
    'double.js': double,
    'double.test.js': uses(
      'double',
      'double',
      `const fs = require('node:fs');\ntest('doubles', () => {\n${hangs}\nexpect(double(3)).toBe(6);\n});`,
    ),
  });

  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 2 by reload\. Tests kill 2 of 2/);
});

it('tries a fault on a test that only bundles its file, and adds nothing to the text that it gets', async () => {
  const report = await gate('vitest', {
    'area.js': 'exports.area = (n) => n * n;\n',
    'half.js': 'exports.half = (n) => n / 2;\n',
    'runs.test.js': `const { half } = require('./half');\n${uses('area', 'area', "test('runs', () => { area(half(2)); });")}`,
    'size.test.js': `import { build } from 'esbuild';
const textOf = async (file) => (await build({ entryPoints: [file], minify: true, write: false })).outputFiles[0].text;
test('squares', async () => expect(await textOf('area.js')).toMatch(/\\*/));
test('is small', async () => expect((await textOf('half.js')).length).toBeLessThan(60));\n`,
  });
  expect(classesOf(report)).toEqual({ 'area.js': { proven: [1] }, 'half.js': { weak: [1] } });
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 4 by confirm\..* Tests kill 2 of 4/);
});

it('falls to plain text for code that tests run elsewhere as text, and calls no test flaky for that', async () => {
  const report = await gate('vitest', {
    'area.js': 'exports.area = (n) => n * n;\n',
    'area.test.js': `const { runInNewContext } = require('node:vm');\n${uses('area', 'area', "test('squares', () => expect(runInNewContext(`(${area})(3)`)).toBe(9));")}`,
  });
  expect([classesOf(report), report.findings]).toEqual([{ 'area.js': { proven: [1] } }, []]);
  expect(entryOf(report, 'stryker').summary).toMatch(
    /area\.test\.js, since the tests fail with switches in the source/,
  );
});

it('measures and tries code in a sandbox that has neither eval nor the hook, as an edge runtime', async () => {
  const sandbox = `const { TestEnvironment } = require('jest-environment-node');
module.exports = class extends TestEnvironment {
  async setup() {
    const refuse = function () { throw new EvalError('Code generation from strings disallowed for this context'); };
    this.global.Function = new Proxy(this.global.Function, { construct: refuse, apply: refuse });
    this.global.eval = refuse;
    delete this.global.process.codedecay;
  }
};`;
  const report = await gate(
    'jest',
    {
      'double.js': double,
      'double.test.js': uses('double', 'double', "test('is none', () => expect(double(0)).toBe(0));"),
    },
    {
      'jest.config.js': "module.exports = { testEnvironment: './test/edge.cjs' };",
      'test/edge.cjs': sandbox,
    },
  );
  expect(classesOf(report)).toEqual({ 'double.js': { weak: [1] } });
});

it('counts no mutant that ts-jest refuses, and still finds the survivor beside it', async () => {
  const tsconfig = { strict: true, types: ['jest'], module: 'commonjs', skipLibCheck: true, lib: ['es5'] };
  const report = await gate(
    'jest',
    {
      'size.ts': "export function size(n: number): string {\n  return n > 9 ? 'large' : 'small';\n}\n",
      'size.test.ts': "import { size } from './size';\ntest('runs', () => { size(1); size(10); });\n",
    },
    { 'jest.config.json': { transform: { '\\.ts$': ['ts-jest', { tsconfig }] } } },
  );
  expect(classesOf(report)).toEqual({ 'size.ts': { executed: [1], weak: [2] } });
});
