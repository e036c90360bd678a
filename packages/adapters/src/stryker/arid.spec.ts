import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { Lanes } from '@codedecay/trials';
import { ARID_RULES } from './arid';
import { listMutants } from './list';

const within = (body) => `function f(k, xs) { ${body} }`;
/** The examples of these rules hold what another rule takes first. */
const BESIDE = { 'other-platform': ['platform'], 'warn-once': ['logging'] };
const LEFT_OUT = [
  ...ARID_RULES.map(({ name, example }) => [[...(BESIDE[name] ?? []), name].join(', '), example]),
  ['logging', within('this.logger?.warn(`bad ${k}`)')],
  ['error-wording', "e = new HttpException(400, { message: 'no such order' });"],
  [
    'cache',
    within('const hit = this.memo.get(k); if (hit !== undefined) { return hit; } this.memo.set(k, g(k));'),
  ],
  ['cache', within('let v = cache[k]; if (!v) { v = g(k); cache[k] = v; } return v;')],
  ['error-wording', "invariant(order, 'no such order');"],
  ['empty-list', within('if (!xs.length) { return; } for (const x of xs) g(x);')],
  ['empty-list', within('if (xs.size > 0) xs.forEach(g);')],
  ['tie', 'if (a.length !== b.length) order = a.length < b.length ? -1 : 1;'],
  ['tie', within('for (const x of xs) { if (x === k) continue; g(x > k); }')],
  ['warn-once', 'let didWarnOfAge = false;'],
  ['tie', 'least = a <= b ? a : b;'],
  ['cache', within('if (cache.get(k) === undefined) { cache.set(k, g(k)); } xs.a = cache.get(k);')],
  ['platform', "isWindows = globalThis.process?.platform === 'win32';"],
  ['platform', "if (typeof Iterator !== 'undefined') g();"],
  ['platform', 'if (Error.captureStackTrace) Error.captureStackTrace(e);'],
  ['platform', "later = typeof setImmediate === 'function' ? setImmediate : wait;"],
  ['platform', 'globalThis.document?.addEventListener?.(a, b);'],
  [
    'platform',
    "const found = (globalThis as any).Iterator; const has = typeof found?.from === 'function'; if (!has) g();",
  ],
  ['platform', "import { platform } from 'os'; const system = platform(); if ('darwin' === system) g();"],
  ['steady-dependencies', within('const [, setOpen] = useState(0); useMemo(g, [setOpen]);')],
];
/** Each with a replacement that must stay. */
const KEPT = [
  [within('if (seen.has(k)) return; seen.set(k, 1);'), 'false'],
  [within('if (users.has(k)) return users.get(k); users.set(k, g());'), 'false'],
  [within('if (cache.has(k)) return cache.get(k);'), 'false'],
  [within('if (!cache.has(k)) cache.set(k, g());'), ';'],
  [
    within('const hit = cache.get(k); if (hit && hit.until > now) return hit; cache.set(k, g());'),
    'hit.until >= now',
  ],
  [within('if (!xs.length) return []; return xs.map(g).concat(k);'), 'false'],
  [within('if (!xs.length) return []; return xs.map(g);'), 'true'],
  [within('if (!xs.length) return; xs.forEach(g); save();'), 'false'],
  [within('if (k) { if (!xs.length) return; xs.forEach(g); } save();'), 'false'],
  [within('if (xs.length > 0) send(xs);'), 'xs.length >= 0'],
  [within('if (xs.length > 0) xs.forEach(g);'), 'false'],
  ['if (size > most) { most = size; best = k; }', 'size >= most'],
  ['if (size > most) most = size;', 'size <= most'],
  ['if (a !== b) g(); else order = a < b;', 'a <= b'],
  ['if (a !== b) { a++; order = a < b; }', 'a <= b'],
  ['if (a !== b) later = () => a < b;', 'a <= b'],
  [within('if (k === xs) g(); return k < xs;'), 'k <= xs'],
  [within('if (k === xs) return; k = g(); return k < xs;'), 'k <= xs'],
  ["if (late) { logger.warn('late'); user.warned = true; }", 'false'],
  ['if (!warned) { sendLetter(); warned = true; }', 'true'],
  ['winner = a.n > b.n ? a : b;', 'a.n >= b.n'],
  ["if (typeof limit === 'undefined') g();", 'true'],
  ['if (Array.isArray(xs)) g();', 'true'],
  ["if (typeof window.onPaid === 'function') g();", 'true'],
  ["if (typeof process.env.MODE === 'string') g();", 'true'],
  ["function f(Page) { if (typeof Page === 'function') g(); }", 'true'],
  ["let isServer = typeof window === 'undefined'; if (isServer) { g(); }", '{}'],
  ["const isServer = typeof window === 'undefined'; function f(isServer) { if (isServer) g(); }", 'true'],
  ["const isServer = typeof window === 'undefined'; if (isServer && !forced) g();", 'false'],
  ["run = typeof window === 'undefined' ? noop : (n) => { if (n) return n + 1; };", 'n - 1'],
  ['const a = b; const b = a; if (a) g();', 'true'],
  [within('if (!k.a) return; k.a = g(); if (k.a) go();'), 'true'],
  [within('useEffect(g, [k]);'), '[]'],
  ["ok = typeof window !== 'undefined' && n > 1;", 'n >= 1'],
  ["name = text.split('/')[1] ?? '';", '"Stryker was here!"'],
  ["name = text?.split('/').pop() ?? '';", '"Stryker was here!"'],
  ['parts = text.split(/,+/);', '/,/'],
  ['pattern = /^a+b+c+d+$/;', '/^a+b+c+d+/'],
  ["e = new Error('ENOENT');", '""'],
  ["shown = setError('no such order');", '""'],
  ["ok = version === '1.4.0';", '""'],
  ["host = '10.0.0.1';", '""'],
  ["async function f() { await save('x'); }", ';'],
  ['listener?.(a + 1);', ';'],
];

let mutantsOf;
beforeAll(async () => {
  const texts = [...LEFT_OUT.map(([, text]) => text), ...KEPT.map(([text]) => text)];
  const files = Object.fromEntries(texts.map((text, at) => [`${at}.ts`, text]));
  const folder = new Folder(createWorkspace(files).root);
  const targets = Object.fromEntries(Object.keys(files).map((file) => [file, [[1, 1]]]));
  const { mutants } = await Lanes.use(folder.path(), (lanes) =>
    listMutants({ folder, engine: { lanes } }, { skipArid: true }, targets),
  );
  mutantsOf = (text) => mutants.filter(({ file }) => files[file] === text);
});

it.each(LEFT_OUT)('leaves out %s: %s', (names, text) => {
  const rules = new Set(mutantsOf(text).flatMap(({ leftOut }) => leftOut ?? []));
  expect(rules).toEqual(new Set(names.split(', ')));
});

it.each(KEPT)('still mutates %s', (text, replacement) => {
  expect(mutantsOf(text)).toContainEqual(expect.objectContaining({ replacement, status: 'undecided' }));
});

it('counts the small mutants of a pattern only where a test kills them', async () => {
  const report = await createWorkspace({
    'package.json': { scripts: { test: 'jest' } },
    'a.test.js': "test('a', () => expect(require('./a').exec('aabbccdde')[0]).toBe('aabbccdde'));",
  })
    .withTools()
    .configure({ toolAdapters: { stryker: true } })
    .commit()
    .write({ 'a.js': 'module.exports = /a+b+c+d+e+/;\n' })
    .execute({ base: 'main' });
  expect(report.toolAdapters[0].summary).toContain(
    '4 of 4 mutants (100%). Mutants left out: 1 (small-pattern).',
  );
});

it("counts the value that this platform gets, and not another's", async () => {
  const report = await createWorkspace({
    'package.json': { scripts: { test: 'jest' } },
    'a.test.js': "test('a', () => expect(require('./a')()).toBeDefined());",
  })
    .withTools()
    .configure({ toolAdapters: { stryker: true } })
    .commit()
    .write({ 'a.js': "module.exports = () => (process.platform === 'none' ? ';' : ':');\n" })
    .execute({ base: 'main' });
  expect(report.toolAdapters[0].summary).toMatch(/kill 1 of 2 mutants.* 1 \(other-platform\)/);
});
