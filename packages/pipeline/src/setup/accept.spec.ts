import { createWorkspace, failuresOf } from '@codedecay/testing';
import { recheckGaps } from '../agent/recheck';
import { accept } from './accept';

const LIST = '.codedecay/accepted.yml';
const CODE = 'start();\nfunction legacy() {\n  return 1;\n}\n';
const coverage = { command: 'cp made.info lcov.info', reportPaths: 'lcov.info', minPercent: 80 };

function shop(gate = {}) {
  return createWorkspace({
    'package.json': {},
    '.gitignore': '*.info\n',
    'made.info': 'SF:x.js\nDA:1,1\nDA:3,0\nend_of_record\n',
  })
    .configure({ toolAdapters: { coverage }, gate })
    .commit()
    .write({ 'x.js': CODE });
}
const run = (workspace) => workspace.execute({ base: 'main' });
const take = (workspace, gap = 'x.js:3', more = {}) =>
  accept(gap, { cwd: workspace.root, reason: 'Goes: in "May"', ...more });
const rules = ({ findings }) => findings.map(({ rule }) => rule);

it('takes a gap out of the verdict, points the new entry out once, and keeps comments', async () => {
  const workspace = shop().write({ [LIST]: '# Ask the team first.\nversion: 1\ngaps:\n' });
  const [{ id }] = (await run(workspace)).gaps;
  expect([take(workspace).id, take(workspace, id, { until: '2999-01-01' }).id]).toEqual([id, id]);
  expect(workspace.read(LIST)).toMatch(new RegExp(`^# Ask the team first[^]*${id}(?![^]*${id})`));

  const report = await run(workspace);
  expect([report.summary.status, rules(report), report.accepted]).toMatchObject([
    'passed',
    ['accepted'],
    [{ reason: 'Goes: in "May"', until: '2999-01-01' }],
  ]);
  workspace.write({ 'x.js': null }).commit().write({ 'x.js': CODE });
  expect(rules(await run(workspace))).toEqual([]);
});

it("fails a new entry, a looser config and an ignore comment under the base's gate.loosened", async () => {
  const workspace = shop({ loosened: 'fail' });
  await run(workspace);
  take(workspace);
  workspace
    .configure({ toolAdapters: { coverage: { ...coverage, slack: 5 } } })
    .append('x.js', '/* c8 ignore next */\nstop();\n');
  expect(failuresOf(await run(workspace)).map((failure) => failure.split(' ')[0])).toEqual([
    'accepted',
    'loosened-config',
    'loosened-config',
    'silenced',
  ]);
});

it('refuses what it cannot record, and writes nothing', async () => {
  const workspace = shop();
  expect(() => take(workspace)).toThrow('Run the checks first');
  await run(workspace);
  expect(() => take(workspace, 'x.js:1')).toThrow('no gap at "x.js:1"');
  expect(() => take(workspace, 'x.js:3', { reason: ' ' })).toThrow('--reason');
  for (const until of ['2999-02-30', '2001-01-01', 'May'])
    expect(() => take(workspace, 'x.js:3', { until })).toThrow('YYYY-MM-DD');
  expect(() => take(workspace.edit('x.js', 'return 1', 'return 2'))).toThrow(
    'has changed since the latest report',
  );

  const { gaps } = await run(workspace.configure({ commands: { test: 'exit 1' } }));
  expect(() => take(workspace, gaps[0].id)).toThrow('cannot be accepted');
  expect(workspace.has(LIST)).toBe(false);
});

it.each([
  ['version: 2\n', ':1: version: expected 1'],
  ['version: 1\ngaps:\n  - id: a\n    covers: []\n', ':3: reason'],
  ['gaps: [\n', 'not valid YAML'],
])('names what is wrong with the list %j', (text, message) =>
  expect(run(shop().write({ [LIST]: text }))).rejects.toThrow(message),
);

it('accepts the faults of one gap one by one, names each, and rechecks all that are open', async () => {
  const test = (body) => `const { count } = require('./src/words');\ntest('counts', () => { ${body} });\n`;
  const workspace = createWorkspace({ 'package.json': { scripts: { test: 'jest' } } })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: { skipArid: false } } })
    .commit()
    .write({
      'src/words.js': 'exports.count = (text) => {\n  return text.split(/ +/).filter(Boolean).length;\n};\n',
      'words.test.js': test("expect(count('a b')).toBe(2);"),
    });
  const [coarse, fine] = (await run(workspace)).gaps[0].faults.map(({ message }) => message);
  expect([coarse, fine]).toEqual([
    expect.stringContaining('`.filter(Boolean)` is left out'),
    expect.stringContaining('`+`'),
  ]);
  const [{ reasons }] = await recheckGaps(undefined, { cwd: workspace.root });
  expect(reasons).toEqual([`Fault 1, line 2: ${coarse}`, `Fault 2, line 2: ${fine}`]);

  expect(() => take(workspace, 'words.js:2', { fault: 3 })).toThrow(`2. ${fine}`);
  take(workspace, 'words.js', { fault: 2 });
  const partly = await run(workspace);
  expect([partly.mustClose, partly.gaps[0].message, partly.accepted.map(({ message }) => message)]).toEqual([
    1,
    expect.stringContaining('filter'),
    [fine],
  ]);
  expect(partly.findings.find(({ rule }) => rule === 'accepted').message).toContain(
    `It waives 1 fault: ${fine}`,
  );

  take(workspace, 'words.js:2');
  const whole = await run(workspace);
  expect([whole.summary.status, whole.accepted.map(({ message }) => message)]).toEqual([
    'passed',
    [fine, coarse],
  ]);
});
