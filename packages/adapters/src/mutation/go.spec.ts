import { spawnSync } from 'node:child_process';
import { createWorkspace, hasGo } from '@codedecay/testing';
import { listed, SETTINGS, slowServer } from './fixtures/read';

const [describeGo, REASON] = hasGo() ? [describe, ''] : [describe.skip, ' (skipped: it needs Go on Linux)'];
const MODULE = { 'go.mod': 'module example.com/shop\n\ngo 1.19\n' };

describeGo(`mutation in Go${REASON}`, () => {
  it('makes only mutants that compile, and none in arid code', () => {
    const text = `package shop

import ("errors"; "log"; "strings")

func Check(a, b string, n uint) (int, error) {
	if err := load(); err != nil {
		return 0, err
	}
	log.Printf("é %s", a)
	both := a + b
	if n*0 == 1 { // pragma: no mutate
		panic(errors.New("too long a name"))
	}
	strings.ToLower(both)
	return int(n * 0), nil
}

func load() error { return nil }
`;
    const folder = createWorkspace({ ...MODULE, 'a.go': text });
    folder.write({ 'list.json': { root: folder.root, skipArid: true, files: { 'a.go': text } } });
    const program = ['list', 'mutants', 'source'].map(
      (name) => `${import.meta.dirname}/go-${name}.inside.go`,
    );
    expect(listed(text, spawnSync('go', ['run', ...program, 'list.json'], { cwd: folder.root }))).toEqual([
      'panic(errors.New("too long a name")) → _ = func() { panic(errors.New("too long a name")) }',
      'strings.ToLower(both) → _ = func() { strings.ToLower(both) }',
      'int(n * 0) → 0',
    ]);
  });

  const change = (outside) => ({
    'prices.go': `package shop

import "os"

func Fee(n int) int {
	return n - 1
}

func Loose(n int) int {
	return n + 1
}

func Count(n uint64) (turns int) {
	for ; n != 0; n-- {
		turns++
	}
	return
}

func Tidy(folder string, isScratch bool) error {
	if isScratch {
		return os.RemoveAll(folder)
	}
	return nil
}
`,
    'checkout_test.go': `package shop

import "testing"

func TestFee(t *testing.T)   { if Fee(3) != 2 || Count(2) != 2 { t.Fail() } }
func TestLoose(t *testing.T) { Loose(3) }
func TestTidy(t *testing.T)  { if err := Tidy("${outside.path('keep')}", false); err != nil { t.Fatal(err) } }
`,
  });
  const gate = (outside, files = {}) =>
    createWorkspace({ ...MODULE, ...files })
      .configure(SETTINGS)
      .commit()
      .write(change(outside))
      .execute({ base: 'main' });

  it('proves lines, names the test file of a gap, and harms nothing', async () => {
    const outside = createWorkspace({ 'keep/file': '' });
    const report = await gate(outside);
    expect(report.change.files[0]).toMatchObject({ proven: [6, 14, 15], weak: [10, 21] });
    expect(report.findings).toContainEqual(expect.objectContaining({ rule: 'undecided', line: 21 }));
    expect(report.gaps.find(({ line }) => line === 10).testFile).toBe('checkout_test.go');
    expect(outside.has('keep/file')).toBe(true);
  });

  it('gives each survivor its own result, though they share runs', async () => {
    const report = await createWorkspace(MODULE)
      .configure(SETTINGS)
      .commit()
      .write({
        'a.go': `package shop

var isOpen bool

func Check(n int) bool {
\tif n == 0 {
\t\treturn false
\t}
\tif n*n == 0 {
\t\treturn false
\t}
\treturn true
}

func shut() { isOpen = false }

func Visit() {
\tisOpen = true
\tshut()
}
`,
        'a_test.go': `package shop
import "testing"
func TestCheck(t *testing.T) { if Check(0) || !Check(1) { t.Fail() } }
func TestVisit(t *testing.T) { Visit() }`,
        'b_test.go': `package shop
import ("testing"; "time")
func TestShut(t *testing.T) { time.Sleep(400 * time.Millisecond); if isOpen { t.Fail() } }`,
      })
      .execute({ base: 'main' });
    // Either guard stands in for the other, and only the next file, a slow one, notices what is left open.
    const { proven, weak } = report.change.files[0];
    expect(weak).toEqual(expect.arrayContaining([6, 9, 18]));
    expect(proven).toEqual(expect.arrayContaining([7, 19]));
  });

  const gateOf = (files) =>
    createWorkspace(MODULE).configure(SETTINGS).commit().write(files).execute({ base: 'main' });
  const testFile = (tests) => `package shop\nimport "testing"\n${tests}`;

  const withSockets = (fee, code) => ({
    'shop.go': `package shop\n\nfunc Fee(n int) int {\n\treturn n - ${fee}\n}\n\nfunc Tax(n int) int {\n\treturn n * ${fee}\n}\n`,
    'shop_test.go': testFile(`import "net"
func TestAsks(t *testing.T) { ${code}; if err != nil { t.Fatal(err) } }
func TestFee(t *testing.T) { if Fee(9) != 9-${fee} || Tax(2) != 2*${fee} { t.Fail() } }`),
  });

  it('takes turns at a server that the tests did not start, in all checks', async () => {
    const server = await slowServer();
    const asks = `link, err := net.Dial("tcp", "127.0.0.1:${server.port}"); if err == nil { link.Read([]byte{0}) }`;
    const report = await createWorkspace({ ...MODULE, ...withSockets(2, asks) })
      .configure({ ...SETTINGS, toolAdapters: { ...SETTINGS.toolAdapters, undo: true } })
      .commit()
      .write(withSockets(3, asks))
      .execute({ base: 'main' });
    expect(report.change.files[0]).toMatchObject({ file: 'shop.go', proven: [4, 8] });
    expect(server.mostAtOnce).toBe(1);
  });

  it.each([
    ['a free port', '"localhost:0"', false],
    ['a socket of their own', 't.TempDir() + "/s"', false],
    ['a fixed port', '"127.0.0.1:29517"', true],
  ])('knows whether tests must run alone that serve on %s', async (name, address, isAlone) => {
    const kind = name.includes('port') ? 'tcp' : 'unix';
    const serves = `own, err := net.Listen("${kind}", ${address}); if err == nil { _, err = net.Dial("${kind}", own.Addr().String()) }`;
    const report = await gateOf(withSockets(2, serves));
    const { summary } = report.toolAdapters.find(({ kind }) => kind === 'mutation');
    expect(summary).toMatch(/^Results: 4 by reload\./);
    expect(summary.includes('one at a time')).toBe(isAlone);
  });

  it('shows the assertion of a deleted file, beside trials that lack it', async () => {
    const fee = (n) => `package shop\n\nfunc Fee(n int) int {\n\treturn n - ${n}\n}\n`;
    const report = await createWorkspace({
      ...MODULE,
      'tax.go': 'package shop\n\nfunc Tax(n int) int {\n\treturn n * 3\n}\n',
      'fee.go': fee(1),
      'kept_test.go': testFile('func TestRuns(t *testing.T) { Fee(1); Tax(1) }'),
      'gone_test.go': testFile('func TestTax(t *testing.T) { if Tax(2) != 6 { t.Fail() } }'),
    })
      .configure({ ...SETTINGS, toolAdapters: { ...SETTINGS.toolAdapters, undo: true } })
      .commit()
      .write({ 'fee.go': fee(2), 'gone_test.go': null })
      .execute({ base: 'main' });
    expect(report.findings).toContainEqual(
      expect.objectContaining({ rule: 'lost-assertion', file: 'tax.go', line: 4 }),
    );
  });

  it('counts no kill that the state of an earlier file masks', async () => {
    const report = await gateOf({
      'shop.go':
        'package shop\n\nvar isOpen bool\n\nfunc Open() {\n\tisOpen = true\n}\n\nfunc Start() {\n\tOpen()\n}\n',
      'a_test.go': testFile('func TestLeaks(t *testing.T) { Open() }'),
      'shop_test.go': testFile('func TestStart(t *testing.T) { Start(); if !isOpen { t.Fail() } }'),
    });
    expect(report.change.files[0]).toMatchObject({ proven: [6], weak: [10] });
    expect(report.gaps.map(({ testFile }) => testFile)).toEqual(['shop_test.go']);
  });

  it('lets no survivor hide a fault that only a later file notices', async () => {
    const report = await gateOf({
      'shop.go': `package shop

var isOpen, isBusy bool

func shut() { isOpen = isBusy }

func open() { isOpen = !isBusy }

func Visit() {
\topen()
\tshut()
}
`,
      'a_test.go': testFile('func TestVisit(t *testing.T) { Visit() }'),
      'b_test.go': testFile('func TestShut(t *testing.T) { if isOpen { t.Fail() } }'),
    });
    expect(report.change.files[0]).toMatchObject({ proven: [11], weak: [7, 10] });
  });

  it('names the test that has failed, and not one that waits to run in parallel', async () => {
    const report = await gateOf({
      'shop.go': 'package shop\n\nfunc Last(n int) int {\n\treturn n - 1\n}\n',
      'a_test.go': testFile('func TestWaits(t *testing.T) { t.Parallel() }'),
      'b_test.go': testFile('func TestLast(t *testing.T) { if Last(2) != 1 { panic(0) } }'),
    });
    expect(report.toolAdapters.find(({ kind }) => kind === 'mutation').summary).toContain(
      'Results: 2 by reload.',
    );
  });

  it('tries a function that looks at its own stack as plain text', async () => {
    const report = await gateOf({
      'shop.go': `package shop

import "runtime"

func Depth(isWanted bool) bool {
\treturn isWanted && runtime.Callers(0, make([]uintptr, 9)) > 0
}

func Fee(n int) int {
\treturn n - 1
}
`,
      'a_test.go': testFile('func TestAll(t *testing.T) { if !Depth(true) || Fee(3) != 2 { t.Fail() } }'),
    });
    expect(report.toolAdapters.find(({ kind }) => kind === 'mutation').summary).toMatch(
      /^Results: 2 by reload, \d by restart\./,
    );
  });

  it('tries the condition of a case whose body no test runs', async () => {
    const report = await createWorkspace(MODULE)
      .configure(SETTINGS)
      .commit()
      .write({
        'a.go':
          'package shop\n\nfunc Fee(n int) int {\n\tswitch {\n\tcase n == 0:\n\t\treturn 7\n\t}\n\treturn 0\n}\n',
        'a_test.go':
          'package shop\nimport "testing"\nfunc TestFee(t *testing.T) { if Fee(1) != 0 { t.Fail() } }',
      })
      .execute({ base: 'main' });
    expect(report.change.files[0]).toMatchObject({ weak: [5], uncovered: [6] });
    expect(report.toolAdapters.find(({ kind }) => kind === 'mutation').summary).toContain('kill 2 of 4');
  });

  it('does not sit out a deadlock', async () => {
    const workspace = createWorkspace(MODULE).configure(SETTINGS).commit();
    const report = await workspace
      .write({
        'a.go': 'package shop\n\nfunc End(done chan int) {\n\tclose(done)\n}\n',
        'a_test.go':
          'package shop\nimport "testing"\nfunc TestEnd(t *testing.T) { done := make(chan int); End(done); <-done }',
      })
      .execute({ base: 'main' });
    const { project } = report.change.files[0];
    const evidence = workspace.read(`.codedecay/local/checks/${project}.mutation/evidence.json`);
    expect(JSON.parse(evidence).content.mutants).toMatchObject([{ status: 'killed' }]);
  });

  it('takes no loop for endless that only the switches make slow', async () => {
    const report = await createWorkspace(MODULE)
      .configure(SETTINGS)
      .commit()
      .write({
        'a.go': 'package shop\n\nfunc Skips(n int) bool {\n\treturn n > 0\n}\n',
        'a_test.go': `package shop
import (_ "embed"; "strings"; "testing")
//go:embed a.go
var compiled string
func TestEnds(t *testing.T) { for !Skips(1) && strings.Count(compiled, "if _cdOn") > 2 {} }`,
      })
      .execute({ base: 'main' });
    expect(report.toolAdapters.find(({ kind }) => kind === 'mutation').summary).toContain('Tests kill 0 of');
  });

  it('makes no mutant beside a call that deletes, where there is no guard', async () => {
    const report = await gate(createWorkspace(), {
      'package.json': { scripts: { test: 'go test -exec env' } },
    });
    expect(report.change.files[0]).toMatchObject({ proven: [], weak: [] });
    expect(JSON.stringify(report.findings)).toMatch(/in prices.go could change your files/);
  });
});
