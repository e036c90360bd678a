import { spawnSync } from 'node:child_process';
import { createPathResolver, Folder } from '@codedecay/core';
import { createWorkspace, hasPython, temporaryFolder } from '@codedecay/testing';
import { findSuites } from '../..';
import { pytest } from '.';

const CONFIG = { 'pytest.ini': '' };
const venv = (root, ...packages) => ({
  [`${root}/pyvenv.cfg`]: '',
  ...Object.fromEntries(
    packages.map((name) => [`${root}/lib/python3.12/site-packages/${name}-1.dist-info/RECORD`, '']),
  ),
});

function runOf(files, root = '.') {
  const project = new Folder(createWorkspace(files).root).at(root);
  const [suite] = findSuites(project, {});
  return { suite, folder: project.at(suite?.cwd ?? root), out: 'o', coverage: false, args: [] };
}
const scripted = (test) => runOf({ 'package.json': { scripts: { test } } }).suite;
const problemOf = (files) => {
  const { suite, folder } = runOf({ ...CONFIG, ...files });
  return pytest.findProblem(suite, folder, true);
};

const { VIRTUAL_ENV } = process.env;
beforeEach(() => void delete process.env.VIRTUAL_ENV);
afterAll(() => void Object.assign(process.env, VIRTUAL_ENV && { VIRTUAL_ENV }));

describe('a pytest suite', () => {
  it.each([
    ['py.test -k "a or b" tests', { args: ['-k', '"a or b"', 'tests'] }],
    ['python3 -W error -m pytest -m fast', { args: ['-m', 'fast'], options: { python: ['-W', 'error'] } }],
    ['env/bin/pytest -c ci.ini', { configFile: 'ci.ini', options: { environment: 'env' } }],
    ['uv run --directory api --with pytest pytest', { cwd: 'api', args: [], options: { with: ['pytest'] } }],
    [
      'poetry run coverage run --source=a,b -m pytest',
      { options: { manager: 'poetry', sources: ['a', 'b'] } },
    ],
  ])('is read from "%s"', (line, expected) => {
    expect(scripted(line)).toMatchObject({ runner: 'pytest', ...expected });
  });

  it.each(['uv run ruff check pytest', 'python -m unittest', 'python run.py -m pytest'])(
    'is not "%s"',
    (line) => {
      expect(scripted(line)).toBeUndefined();
    },
  );

  it.each([
    [{ 'setup.cfg': '[tool:pytest]' }, 'setup.cfg'],
    [{ 'setup.py': '', 'tests/unit/test_a.py': '' }, 'setup.py'],
    [{ 'setup.py': '' }, undefined],
    [{ 'requirements.txt': 'django', 'manage.py': '', 'tests/test_a.py': '' }, undefined],
  ])('is found or not in %j', (files, source) => {
    expect(runOf(files).suite?.source).toBe(source);
  });

  it("gets tox's plain variables", () => {
    const tox = '[testenv]\nsetenv =\n  A = 1\n  B = {envdir}\n  py39: C = 1\ncommands = py.test\n';
    expect(runOf({ 'tox.ini': tox }).suite.env).toEqual({ A: '1' });
  });
});

describe('its Python', () => {
  it("is the nearest virtualenv's, also from a copy", () => {
    const run = runOf({ 'api/pytest.ini': '', ...venv('.venv') }, 'api');
    expect(pytest.command(run)).toMatch(/^\.\.\/\.venv\/bin\/python /);
    const copy = new Folder(temporaryFolder()).at('api');
    const [python] = pytest.command({ ...run, folder: copy, checkout: run.folder.workspace }).split(' ');
    expect(copy.path(python)).toBe(run.folder.workspace.path('.venv/bin/python'));
  });

  it('gets only what it lacks, through the tool that keeps it', () => {
    expect(problemOf(venv('.venv', 'pytest', 'coverage'))).toBeUndefined();
    expect(problemOf(venv('venv', 'pytest')).install).toMatch(
      /^venv\/bin\/python -m pip install [-\w ]+-check coverage$/,
    );
    expect(
      problemOf({ 'uv.lock': '', 'pyproject.toml': '[dependency-groups]\ntest = ["pytest>=8"]' }).install,
    ).toMatch(/^uv sync .*--group=test && uv add .*--dev coverage$/);
    expect(problemOf({ 'poetry.lock': 'name = "pytest"' }).install).toBe('poetry add --group dev coverage');
  });

  it('is not changed where it lies outside the workspace', () => {
    process.env.VIRTUAL_ENV = createWorkspace(venv('env', 'pytest')).path('env');
    expect(problemOf({}).install).toMatch(/--target \.codedecay\/local\/python-tools coverage$/);
  });
});

(hasPython('pytest') ? it : it.skip)(
  'runs only the chosen files (needs python3 with pytest)',
  async () => {
    const run = {
      ...runOf({
        'pytest.ini': '[pytest]\naddopts = -x --cov=shop --cov-fail-under=100\n',
        'src/shop.py': 'PRICE = 1\n',
        'test_a.py':
          'import shop\ndef test_wrong():\n    assert shop.PRICE == 2\ndef test_right():\n    assert shop.PRICE\n',
        'test_b.py': 'import no_such_module\n',
        'test_c.py': 'import nor_this_one\n',
      }),
      out: temporaryFolder(),
      only: ['test_a.py', 'test_b.py'],
    };
    const context = { folder: run.folder, resolve: createPathResolver(run.folder.path()) };
    const env = { ...process.env, ...pytest.prepare(run, context) };
    spawnSync(pytest.command(run), { shell: true, cwd: run.folder.path(), env });

    expect((await pytest.read(run, {}, context)).tests).toMatchObject([
      { name: 'test_b.py', status: 'broken', message: expect.stringMatching(/^ModuleNotFoundError/) },
      { name: 'test_wrong', file: 'test_a.py', line: 2, status: 'failed' },
      { name: 'test_right', file: 'test_a.py', line: 4, status: 'passed' },
    ]);
  },
  30_000,
);
