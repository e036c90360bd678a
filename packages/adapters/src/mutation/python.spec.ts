import { spawnSync } from 'node:child_process';
import { createWorkspace, hasPython } from '@codedecay/testing';
import { listed, SETTINGS, slowServer } from './fixtures/read';

const [describePython, REASON] = hasPython('pytest', 'coverage')
  ? [describe, '']
  : [describe.skip, ' (skipped: python3 lacks pytest or coverage)'];

function mutantsOf(text) {
  const request = createWorkspace({ 'list.json': { skipArid: true, files: { 'a.py': text } } }).path(
    'list.json',
  );
  return listed(text, spawnSync('python3', [`${import.meta.dirname}/python-list.inside.py`, request]));
}

describePython(`the mutants of Python${REASON}`, () => {
  it.each([
    [
      'x = "é" < b',
      ['"é" < b → True', '"é" < b → False', '"é" < b → "é" <= b', '"é" < b → "é" >= b', '"é" → ""'],
    ],
    ['x = (a # or\n  or b)', ['a # or\n  or b → a # or\n  and b']],
    ['x = not (a)', ['not (a) → (a)']],
    ['while a is  not b: pass', ['a is  not b → False', 'a is  not b → a is b']],
    ['x += a // b', ['x += a // b → x -= a // b', 'a // b → a * b']],
    ['async def f():\n  await g()\n  return a', ['await g() → pass', 'a → None']],
    ['raise KeyError("code")', ['raise KeyError("code") → pass', '"code" → ""']],
    ['x = f"{a + 1}"', ['f"{a + 1}" → ""']],
  ])('in %j', (text, expected) => expect(mutantsOf(text)).toEqual(expected));

  it.each([
    ['docstrings and hints', 'def f(a: "int") -> Literal["x"]:\n  """Doc."""\n  b: List["y"]'],
    ['logging', 'if a > 1:\n  self.logger.info("x %s", a + 1)'],
    ['the wording of an error', 'e = ValueError(f"bad value {a}" + b)'],
    ['a version number', '__version__ = "7.0.6"'],
    ['what only a type checker runs', 'if TYPE_CHECKING:\n  f()\n__all__ = ["f"]'],
    ['a statement with the comment', 'x = [\n  a + 1,\n]  # pragma: no mutate'],
  ])('spare %s', (_, text) => expect(mutantsOf(text)).toEqual([]));
});

describePython(`trials in pytest${REASON}`, () => {
  const SOURCE = `import os
import shutil

NAMES = ["a"]


def fee(n):
    return n - 1


def loose(n):
    return n + 1


def count(n):
    while n:
        n -= 1


def tidy(folder, is_scratch):
    if is_scratch:
        shutil.rmtree(folder)
    return os.path.exists(folder)
`;
  it('prove lines, name the test file of a gap, and harm nothing', async () => {
    const outside = createWorkspace({ 'keep/file': '' });
    const workspace = createWorkspace({
      'pyproject.toml': '[tool.pytest.ini_options]\n',
      'src/shop/__init__.py': '',
      'tests/test_other.py': 'def test_other():\n    pass\n',
    })
      .configure(SETTINGS)
      .commit()
      .write({
        'src/shop/prices.py': SOURCE,
        'tests/test_checkout.py': `from shop.prices import *
def test_fee(): assert (fee(3), NAMES) == (2, ["a"])
def test_loose(): loose(3)
def test_count(): count(2)
def test_tidy(): assert tidy(${JSON.stringify(outside.path('keep'))}, False)
`,
      });
    const report = await workspace.execute({ base: 'main' });
    expect(report.change.files[0]).toMatchObject({ proven: [4, 8, 17, 23], weak: [12, 16, 21] });
    expect(report.findings).toContainEqual(expect.objectContaining({ rule: 'undecided', line: 21 }));
    expect(report.gaps.find(({ line }) => line === 12)).toMatchObject({
      message: expect.stringContaining('`None` is returned in place of `n + 1`'),
      testFile: 'tests/test_checkout.py',
    });
    expect(report.toolAdapters.find(({ kind }) => kind === 'mutation').summary).toMatch(
      /by reload, \d+ by confirm/,
    );
    expect(outside.has('keep/file')).toBe(true);
  });

  const FEES = 'def fee(n):\n    return n - 1\n\n\ndef tax(n):\n    return n * 3\n';
  const CHECKS = 'def test_fee(): assert a.fee(3) == 2\ndef test_tax(): assert a.tax(2) == 6\n';
  async function gate(files) {
    const report = await createWorkspace({ 'pytest.ini': '' })
      .configure(SETTINGS)
      .commit()
      .write(files)
      .execute({ base: 'main' });
    const { summary } = report.toolAdapters.find(({ kind }) => kind === 'mutation');
    return { summary, ...report.change.files.find(({ file }) => file === 'a.py') };
  }

  it('count a fault as killed that makes its module throw, as plain text too', async () => {
    const { summary } = await gate({
      'a.py': 'LIMIT = int("12")\n',
      // With a thread there is no fork, and so no reload.
      'test_a.py':
        'import a, threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\ndef test_loads(): pass\n',
    });
    expect(summary).toMatch(/^Results: 1 by confirm\..*Tests kill 1 of 1/);
  });

  it('let a fork start the program that its test starts with no fault', async () => {
    const { summary } = await gate({
      'a.py': FEES,
      'test_a.py': `import a, subprocess\n${CHECKS.replaceAll('assert', 'subprocess.run(["true"]); assert')}`,
    });
    expect(summary).toContain('Results: 4 by reload.');
  });

  it('reach code that is loaded before pytest starts', async () => {
    const { summary } = await gate({
      'a.py': FEES,
      'test_a.py': `import a\n${CHECKS}`,
      // pytest imports a package of this name, and finds the workspace's first.
      'iniconfig.py': [
        'import a, os, sys',
        'before, sys.path = sys.path, [one for one in sys.path if one != os.getcwd()]',
        'del sys.modules[__name__]; import iniconfig; sys.path = before',
      ].join('  # pragma: no mutate\n'),
    });
    expect(summary).toContain('Results: 4 by restart.');
  });

  it('take no loop for endless that only the switches make slow', async () => {
    const { summary } = await gate({
      'a.py': 'def skips(n):\n    return n > 0\n\n\ndef tax(n):\n    return n * 3\n',
      'test_a.py': `import a
def test_ends():
    while not a.skips(1) and "_codedecay" in a.tax.__code__.co_names: pass`,
    });
    expect(summary).toContain('Tests kill 0 of');
  });

  it('run the tests before a fault once and not for each kill, though they write files', async () => {
    const outside = createWorkspace({ log: '' });
    const { summary } = await gate({
      'a.py': [1, 2, 3, 4, 5, 6].map((n) => `def f${n}(n):\n    return n - ${n}\n`).join(''),
      'test_0.py': `def test_first(tmp_path):
    (tmp_path / "own").touch()
    with open(${JSON.stringify(outside.path('log'))}, "a") as log: log.write("x")
`,
      'test_a.py': `import a
${[1, 2, 3, 4, 5, 6].map((n) => `def test_${n}(): assert a.f${n}(${n + 1}) == 1\n`).join('')}`,
    });
    expect(summary).toContain('Results: 12 by reload.');
    expect(outside.read('log').length).toBeLessThan(12);
  });

  it.each([
    ['an open file', 'lines = open(__file__, "rb", 0); yield lambda: lines.read(1)', 'b"i", b"m", b"p"'],
    ['a seed', 'random.seed(1); yield lambda: random.randrange(1000)', '137, 582, 867'],
    ['a thread', 'pool = ThreadPoolExecutor(1); yield lambda: pool.submit(int).result(timeout=1)', '0, 0, 0'],
    [
      'a thread that `threading` does not list',
      'asks, answers = SimpleQueue(), SimpleQueue(); start_new_thread(lambda: [answers.put(n) for n in iter(asks.get, None)], ()); yield lambda: asks.put(0) or answers.get(timeout=1)',
      '0, 0, 0',
    ],
    [
      'a file that each test changes',
      'path = tmp_path_factory.mktemp("own") / "n"; path.touch(); yield lambda: path.write_text(path.read_text() + "x")',
      '1, 2, 3',
    ],
    [
      'a process',
      'child = Popen(["sleep", "60"]); yield lambda: child.poll(); child.kill(); child.wait()',
      'None, None, None',
    ],
  ])('give each fork the same start after a test that has left %s', async (_, fixture, values) => {
    const { summary, proven } = await gate({
      'a.py': FEES,
      'test_a.py': `import a, pytest, random
from _thread import start_new_thread
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from subprocess import Popen
VALUES = [${values}]
@pytest.fixture(scope="module")
def take(tmp_path_factory): ${fixture}
def test_first(take): assert take() == VALUES[0]
def test_fee(take): assert (take(), a.fee(3)) == (VALUES[1], 2)
def test_tax(take): assert (take(), a.tax(2)) == (VALUES[2], 6)
`,
    });
    expect(proven).toEqual([2, 6]);
    expect(summary).toMatch(/Results: [34] by reload/);
  });

  it('keep their own time where the tests have replaced the clock', async () => {
    const { summary } = await gate({
      'a.py': FEES,
      'test_a.py': `import a, time\ntime.monotonic = iter([7]).__next__\n${CHECKS}def test_now(): assert time.monotonic() == 7`,
    });
    expect(summary).toContain('Results: 4 by reload.');
  });

  it('keep a seed that was set at load', async () => {
    // With this seed the sum is of two zeros, so only other numbers would notice a difference.
    const { proven, weak } = await gate({
      'a.py': 'def add(a, b):\n    return a + b\n',
      'test_a.py': `import a, random
random.seed(1)
def test_add():
    n = random.randrange(1000) - 137
    assert a.add(n, n) == 2 * n
`,
    });
    expect({ proven, weak }).toEqual({ proven: [], weak: [2] });
  });

  it.each([
    ['conftest.py', 'import a\n'],
    ['test_0.py', ''],
  ])('find the one test file that notices a value made at load, with %s', async (file, text) => {
    const loads = 'import a\ndef test_loads(): pass\n';
    const { proven, weak } = await gate({
      [file]: text,
      'a.py': `${FEES}\nNAMES = ["a"]\nOTHERS = ["b"]\n`,
      'test_a.py': `import a\n${CHECKS}`,
      ...{ 'test_b.py': loads, 'test_c.py': loads },
      'test_d.py': 'import a, time\ndef test_names(): time.sleep(0.05); assert a.NAMES == ["a"]\n',
    });
    expect({ proven, weak }).toEqual({ proven: [2, 6, 8], weak: [9] });
  });

  it.each([
    ['comes from', 'def test_slow(): time.sleep(0.5); os.environ["FEE"] = "9"', 'test_0.py'],
    ['goes to', 'def test_slow(): time.sleep(0.5); assert "FEE" not in os.environ', 'test_z.py'],
  ])('notice a fault by state that %s a slow file, which never runs it', async (_, test, file) => {
    const { proven } = await gate({
      [file]: `import os, time\n${test}\n`,
      'a.py': 'import os\n\n\ndef reset():\n    os.environ.pop("FEE", None)\n',
      'test_a.py': `import a, os
def test_clean(): a.reset(); assert "FEE" not in os.environ
def test_used(): os.environ["FEE"] = "1"; a.reset()
`,
    });
    expect(proven).toEqual([5]);
  });

  it.each([
    ['a variable', 'os.environ["FEE"] = "1"', '"FEE" in os.environ'],
    ['a file', 'open("fee", "w").close()', 'os.path.exists("fee")'],
  ])('count no kill that %s from an earlier file masks', async (_, earlier, check) => {
    const { proven, weak } = await gate({
      'a.py': `import os\n\n\ndef put():\n    ${earlier}\n\n\ndef load():\n    put()\n`,
      'test_0.py': `import os\ndef test_leaks(): ${earlier}\n`,
      'test_a.py': `import a, os\ndef test_load(): a.load(); assert ${check}\n`,
      '.gitignore': 'fee\n',
    });
    expect(weak).toContain(9);
    expect(proven).not.toContain(9);
  });

  it('go on reloading for the other files where one fails with switches', async () => {
    const { summary } = await gate({
      'a.py': FEES,
      'test_0.py': 'def test_first(): pass\n',
      'test_b.py': 'import a\ndef test_plain(): assert "_codedecay" not in a.fee.__code__.co_names\n',
      'test_a.py': `import a\ndef test_other(): pass\n${CHECKS}`,
    });
    expect(summary).toContain('Results: 4 by reload. Slower steps took over for test_b.py,');
  });

  it('count no kill that is masked by a file which fails with switches', async () => {
    const { proven, weak } = await gate({
      'a.py': 'import os\n\n\ndef load(values):\n    os.environ.update(values)\n',
      'test_0.py': `import a, os
def test_plain(): os.environ["FEE"] = "1"; assert "_codedecay" not in a.load.__code__.co_names
`,
      'test_a.py': 'import a, os\ndef test_load(): a.load({"FEE": "1"}); assert "FEE" in os.environ\n',
    });
    expect([proven, weak]).toEqual([[], [5]]);
  });

  it('take turns at a server that they did not start, in all checks', async () => {
    const sources = (fee) => ({
      'a.py': `def fee(n):\n    return n - ${fee}\n\n\ndef tax(n):\n    return n * ${fee}\n`,
      'test_a.py': `import a, socket
def test_asks():
    with socket.create_connection(("127.0.0.1", ${server.port})) as link: link.recv(1)
def test_fee(): assert (a.fee(9), a.tax(2)) == (9 - ${fee}, 2 * ${fee})
`,
    });
    const server = await slowServer();
    const report = await createWorkspace({ 'pytest.ini': '', ...sources(2) })
      .configure({ ...SETTINGS, toolAdapters: { ...SETTINGS.toolAdapters, undo: true } })
      .commit()
      .write(sources(3))
      .execute({ base: 'main' });
    expect(report.change.files[0]).toMatchObject({ file: 'a.py', proven: [2, 6] });
    expect(server.mostAtOnce).toBe(1);
  });

  it.each([
    [
      'talk to their own server',
      'with socket.create_server(("127.0.0.1", 0)) as own: socket.create_connection(own.getsockname())',
      false,
    ],
    [
      'look for a native client',
      'with contextlib.suppress(ImportError): import confluent_kafka.admin',
      false,
    ],
    ['load a native client', 'import MySQLdb', true],
  ])('know whether tests must run alone that %s', async (_, code, isAlone) => {
    const { summary } = await gate({
      'a.py': FEES,
      ...{ 'MySQLdb/__init__.py': 'import MySQLdb.native\n', 'MySQLdb/native.py': '' },
      'test_a.py': `import a, contextlib, socket\ndef test_first():\n    ${code}\n${CHECKS}`,
    });
    expect(summary).toMatch(/^Results: 4 by reload\./);
    expect(summary.includes('one at a time')).toBe(isAlone);
  });

  it('give each fork its own random numbers, so that a failure by chance does not repeat', async () => {
    const outside = createWorkspace({ log: '' });
    await gate({
      'a.py': FEES,
      'test_a.py': `import a, random
def test_draws(): random.random()
def test_fee():
    with open(${JSON.stringify(outside.path('log'))}, "a") as log: print(random.random(), file=log)
    assert a.fee(3) == 2
`,
    });
    const drawn = outside.read('log').trim().split('\n');
    expect(drawn.length).toBeGreaterThan(6);
    expect(new Set(drawn).size).toBe(drawn.length);
  });

  it('go ahead where the coverage settings name another package', async () => {
    const report = await createWorkspace({ 'pytest.ini': '', '.coveragerc': '[run]\nsource = other\n' })
      .configure(SETTINGS)
      .commit()
      .write({
        'a.py': 'def fee(n):\n    return n - 1\n',
        'test_a.py': 'from a import fee\ndef test_fee(): assert fee(3) == 2\n',
      })
      .execute({ base: 'main' });
    expect(report.change.files[0]).toMatchObject({ file: 'a.py', proven: [2] });
  });

  it('notice an undone edit in a test that writes outside, and needs another file', async () => {
    const outside = createWorkspace({ log: '' });
    const tests = (fee) => ({
      'test_a.py': 'import a\ndef test_open(): a.is_open = True\n',
      'test_b.py': `import a
def test_fee():
    open(${JSON.stringify(outside.path('log'))}, "w").close()
    assert a.is_open and a.fee(3) == ${fee}
`,
    });
    const report = await createWorkspace({ 'pytest.ini': '', 'a.py': 'def fee(n):\n    return n - 1\n' })
      .write(tests(2))
      .configure({ ...SETTINGS, toolAdapters: { coverage: true, undo: true } })
      .commit()
      .write({ 'a.py': 'def fee(n):\n    return n - 2\n', ...tests(1) })
      .execute({ base: 'main' });
    expect(report.toolAdapters.find(({ kind }) => kind === 'undo').summary).toContain('notice 1 of 1 edit');
  });

  it('show what a new fixture for all tests has hidden', async () => {
    const report = await createWorkspace({
      'pytest.ini': '',
      'a.py': 'def fee(n):\n    return n - 1\n',
      'tests/test_a.py': 'import a\ndef test_fee(): assert a.fee(3) == 2\n',
    })
      .configure(SETTINGS)
      .commit()
      .write({
        'tests/conftest.py':
          'import pytest\n@pytest.fixture(autouse=True)\ndef fake(monkeypatch): monkeypatch.setattr("a.fee", lambda n: 2)\n',
      })
      .execute({ base: 'main' });
    expect(report.findings).toContainEqual(expect.objectContaining({ rule: 'lost-coverage', file: 'a.py' }));
  });

  it('show an assertion that a change has lost', async () => {
    const tests = (check) => ({
      'test_a.py': `from a import fee\ndef test_kept(): fee(1)\ndef test_fee(): ${check}\n`,
    });
    const report = await createWorkspace({ 'pytest.ini': '', 'a.py': 'def fee(n):\n    return n - 1\n' })
      .write(tests('assert fee(3) == 2'))
      .configure(SETTINGS)
      .commit()
      .write(tests('fee(3)'))
      .execute({ base: 'main' });
    expect(report.findings).toContainEqual(
      expect.objectContaining({ rule: 'lost-assertion', file: 'a.py', line: 2 }),
    );
  });

  it.each(['os.write', 'json.dumps'])('hear the switches of a test that mocks %s', async (name) => {
    const test = `from unittest import mock
import a
@mock.patch("${name}", return_value="")
def test_both(_): assert (a.fee(3), a.tax(2)) == (2, 6)
`;
    const { summary } = await gate({ 'a.py': FEES, 'test_a.py': test });
    expect(summary).toMatch(/^Results: 4 by reload\. Tests kill 4 of 4 /);
  });
});
