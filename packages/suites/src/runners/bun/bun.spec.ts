import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { findSuites } from '../..';
import { mendRecord } from './lines';
import { readBunResults } from './results';

it('reads `bun test`, and no other command of Bun', () => {
  const suitesOf = (test) =>
    findSuites(new Folder(createWorkspace({ 'package.json': { scripts: { test } } }).root), {});
  expect(suitesOf('bun test --coverage --timeout 50 src')).toMatchObject([
    { runner: 'bun', args: ['--timeout', '50'], options: { filters: ['src'] } },
  ]);
  expect(
    suitesOf(
      'bun test --retry 2 --parallel-delay 1 --bail --reporter-junit-suites flat --changed --randomize src',
    ),
  ).toMatchObject([
    { args: ['--retry', '2', '--parallel-delay', '1', '--randomize'], options: { filters: ['src'] } },
  ]);
  expect(suitesOf('bun build test')).toEqual([]);
});

describe("Bun's lines", () => {
  const text =
    'function a(n) {\n  return n;\n}\nfunction b(n) {\n  return n / 20;\n}\nconst c = (n) => n + 1;\n';
  const mend = (counts) => mendRecord(`${counts}\nDA:1,12\nDA:2,10\nDA:4,0\nDA:5,1\nDA:7,17\n`, 'a.ts', text);

  it('hold all of an uncalled function as not run', () => {
    expect(mend('FNF:3\nFNH:2')).toContain('DA:2,10\nDA:4,0\nDA:5,0\nDA:7,17');
  });

  it('settle a function on one line by the count of called functions', () => {
    expect(mend('FNF:3\nFNH:1')).toContain('DA:7,0');
    expect(mend('FNF:4\nFNH:1')).not.toContain('DA:7');
  });
});

it('takes messages and broken files from the output', async () => {
  const workspace = createWorkspace({
    'tests.xml': `<testsuites><testsuite name="a.test.ts"><testsuite name="x">
      <testcase name="f" time="0.0012" file="a.test.ts" line="2"><failure type="AssertionError" /></testcase>
      <testcase name="one" time="0.021157" file="a.test.ts" line="3" />
    </testsuite></testsuite></testsuites>`,
  });
  const rule = '-'.repeat(31);
  const output = `a.test.ts:\nExpected: 2\n\n(fail) x > f [1.20ms]\n(pass) x > one [21.16ms]\n\nb.test.ts:\n\n# Unhandled error between tests\n${rule}\nerror: boom\n${rule}\n`;
  expect(await readBunResults(workspace.path('tests.xml'), output, new Folder(workspace.root))).toMatchObject(
    [
      { name: 'x > f', file: 'a.test.ts', line: 2, status: 'failed', message: 'Expected: 2' },
      { name: 'x > one', status: 'passed', durationMs: 21 },
      { file: 'b.test.ts', status: 'broken', message: 'error: boom' },
    ],
  );
});
