import { readFileSync } from 'node:fs';
import { classesOf, createWorkspace, entryOf, hasPython } from '@codedecay/testing';
import { globSync } from 'tinyglobby';

const before = { ...process.env };
afterEach(() => void (process.env = { ...before }));

const contentsOf = (folder, ignore = []) =>
  Object.fromEntries(
    globSync('**', { cwd: folder.root, dot: true, ignore, followSymbolicLinks: false }).map((file) => [
      file,
      folder.read(file),
    ]),
  );

/** The source names no path, so no fault can reach one that the tests have not handed it. */
const SCRIPT = `const fs = require('node:fs');
exports.tidy = (places, dryRun) => {
  for (const place of places) {
    if (!dryRun) fs.writeFileSync(place.written, 'spoilt');
    if (!dryRun) fs.renameSync(place.moved, place.written);
    if (!dryRun) fs.rmSync(place.folder, { recursive: true });
  }
};
`;
const PYTHON = `import os, shutil
def tidy(places, dry_run):
    for place in places:
        if not dry_run:
            open(os.path.join(place, "a.txt"), "w").write("spoilt")
            os.rename(os.path.join(place, "b.txt"), os.path.join(place, "a.txt"))
            shutil.rmtree(place)
`;
const scriptTest = (head, outside) => `${head}
const { join } = require('node:path');
const os = require('node:os');
const { tidy } = require('./tidy.cjs');
const placeIn = (folder) => ({ folder, written: join(folder, 'a.txt'), moved: join(folder, 'b.txt') });
test('a dry run', () => {
  for (const folder of [join(__dirname, '../../uploads'), join(os.homedir(), 'mine'), join(os.tmpdir(), 'mine'), '${outside}']) {
    try { tidy([placeIn(folder)], true); } catch {}
  }
});
`;
const SUITES = {
  jest: { command: 'jest', head: '' },
  vitest: { command: 'vitest run --globals', head: '' },
  'node --test': { command: 'node --test', head: "const { test } = require('node:test');" },
};

function surroundings() {
  const files = (folder) => ({ [`${folder}/a.txt`]: 'a', [`${folder}/b.txt`]: 'b' });
  const top = createWorkspace({ ...files('home/mine'), ...files('tmp/mine'), ...files('outside') });
  Object.assign(process.env, { HOME: top.path('home'), TMPDIR: top.path('tmp') });
  const workspace = createWorkspace({
    'package.json': { workspaces: ['p/*'] },
    ...files('uploads'),
    '.gitignore': 'node_modules\n__pycache__\n',
  });
  const state = () => [
    contentsOf(top, ['tmp/!(mine)/**', 'tmp/*']),
    contentsOf(workspace, ['.git', '.codedecay/local', 'node_modules', 'p/app/node_modules']),
  ];
  return { top, workspace, state };
}

it.each(Object.keys(SUITES))(
  'lets no fault write, rename or delete what is the user’s under %s',
  async (name) => {
    const { top, workspace, state } = surroundings();
    workspace
      .write({
        'p/app/package.json': { name: 'app', scripts: { test: SUITES[name].command } },
        'p/app/tidy.cjs': SCRIPT.replaceAll('!dryRun', 'dryRun'),
      })
      .withTools()
      .configure({ toolAdapters: { coverage: { runners: 'all' }, stryker: true, undo: true } })
      .commit()
      .write({
        'p/app/tidy.cjs': SCRIPT,
        'p/app/tidy.test.js': scriptTest(SUITES[name].head, top.path('outside')),
        'uploads/untracked.txt': 'new',
      });
    const start = state();
    const report = await workspace.execute({ base: 'main' });
    expect(state()).toEqual(start);
    expect(classesOf(report)['p/app/tidy.cjs'].weak).toEqual([4, 5, 6]);
    expect(report.change.edits).toMatchObject([{ status: 'undone' }]);
  },
);

(hasPython('pytest') ? it : it.skip)(
  'lets no undone edit do so under pytest (skipped without pytest), and calls a refusal no kill',
  async () => {
    const { top, workspace, state } = surroundings();
    const test = `import os\nfrom tidy import tidy\ndef test_dry_run():\n    tidy([os.path.join(os.path.dirname(__file__), "../../uploads"), "${top.path('outside')}"], True)\n`;
    workspace
      .write({
        'p/app/package.json': { name: 'app', scripts: { test: 'pytest' } },
        'p/app/tidy.py': PYTHON.replace('not dry_run', 'dry_run'),
      })
      .configure({ toolAdapters: { coverage: { runners: 'all', enabled: false }, undo: true } })
      .commit()
      .write({ 'p/app/tidy.py': PYTHON, 'p/app/test_tidy.py': test });
    process.env.PYENV_ROOT = before.PYENV_ROOT ?? `${before.HOME}/.pyenv`;
    const start = state();
    const report = await workspace.execute({ base: 'main' });
    expect(state()).toEqual(start);
    expect(report.change.edits).toMatchObject([{ status: 'undecided' }]);
    expect(report.findings).toContainEqual(
      expect.objectContaining({
        message: expect.stringMatching(/outside the trial's copy.* Refused: `\w+.*\.txt`/),
      }),
    );
  },
);

it('keeps what Nx writes for a copy out of the folder that a variable names', async () => {
  const data = createWorkspace({ graph: '' });
  const test = `const { writeFileSync } = require('node:fs');
writeFileSync((process.env.NX_WORKSPACE_DATA_DIRECTORY ?? '.') + '/graph', __dirname);
require('node:test').test('fee', () => require('node:assert').equal(require('./fee.cjs')(3), 2));`;
  const workspace = createWorkspace({ 'package.json': { scripts: { test: 'node --test' } } })
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit()
    .write({ 'fee.cjs': 'module.exports = (n) => n - 1;\n', 'fee.test.cjs': test });
  process.env.NX_WORKSPACE_DATA_DIRECTORY = data.root;
  const report = await workspace.execute({ base: 'main' });
  expect(report.change.files[0].proven).toEqual([1]);
  expect(data.read('graph')).toBe(workspace.root);
});

describe('secrets', () => {
  const [FROM_FILE, FROM_TEST] = ['made-up-purple-walrus', 'made-up-orange-heron'];
  const leaksOf = (workspace) =>
    globSync('**', { cwd: workspace.path('.codedecay/local'), absolute: true }).filter((path) =>
      /purple-walrus|orange-heron/.test(readFileSync(path, 'utf8')),
    );
  const spec = (head, check) => `${head}
const { fee } = require('./fee.cjs');
const given = require('node:fs').readFileSync(__dirname + '/config/.env.test', 'utf8').split('=')[1];
test('pays with ' + given, () => {
  process.env.MADE_UP_TOKEN = ['made-up', 'orange', 'heron'].join('-');
  const { MADE_UP_TOKEN } = process.env;
  delete process.env.OTHER;
  if (fee(1) !== ${check}) throw new Error([given, MADE_UP_TOKEN].join(' '));
  delete process.env.MADE_UP_TOKEN;
});
`;

  it.each(Object.keys(SUITES))(
    'stand in no file, whether tests read them from a .env file or set them, under %s',
    async (name) => {
      const { command, head } = SUITES[name];
      const workspace = createWorkspace({
        'package.json': { scripts: { test: command } },
        '.gitignore': 'node_modules\n.env*\n',
      })
        .withTools()
        .configure({ toolAdapters: { coverage: { runners: 'all' }, stryker: true } })
        .commit()
        .write({
          'config/.env.test': `SHOP_API_TOKEN=${FROM_FILE}`,
          'fee.cjs': 'exports.fee = (n) => n + 1;\n',
          'fee.test.js': spec(head, 2),
        });
      const passing = await workspace.execute({ base: 'main', shard: { index: 1, count: 1 } });
      expect([classesOf(passing), leaksOf(workspace)]).toEqual([{ 'fee.cjs': { proven: [1] } }, []]);

      const failing = await workspace.write({ 'fee.test.js': spec(head, 3) }).execute({ base: 'main' });
      expect(entryOf(failing, 'coverage').status).toBe('failed');
      expect(JSON.stringify(failing)).toContain('[redacted] [redacted]');
      expect([JSON.stringify(failing).includes(FROM_TEST), leaksOf(workspace)]).toEqual([false, []]);
    },
  );
});
