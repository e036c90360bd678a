import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folder } from '@codedecay/core';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { scorecard } from '.';

const WORKFLOW = '.github/workflows/greet.yml';
const recorded = (name) =>
  readFileSync(join(import.meta.dirname, `../formats/fixtures/scorecard/${name}.json`), 'utf8');

/** Its `scorecard` prints the given report, and lists on standard error the files that it was given. */
function workspaceWith(output) {
  return createWorkspace({
    'package.json': { name: 'app' },
    '.gitignore': 'node_modules\nbuilt\n',
    'built/tool': '',
    [WORKFLOW]: '# line\n'.repeat(8),
    'tool.bin': new Uint8Array([0, 1]),
    'node_modules/output.json': output,
    'node_modules/.bin/scorecard': '#!/bin/sh\nls >&2; cat "$(dirname "$0")/../output.json"',
  }).configure({ toolAdapters: { scorecard: true } });
}

it('locates the warnings of a recorded run, and fails on none about the whole repository', async () => {
  const report = await workspaceWith(recorded('findings')).execute();
  const entry = entryOf(report, 'scorecard', 'codedecay');

  expect(failuresOf(report).sort()).toEqual([
    'Binary-Artifacts tool.bin',
    `Dangerous-Workflow ${WORKFLOW}:8`,
    `Token-Permissions ${WORKFLOW}`,
    `Token-Permissions ${WORKFLOW}:5`,
  ]);
  expect(
    report.findings
      .filter(({ failing }) => !failing)
      .map(({ message }) => message)
      .sort(),
  ).toEqual([
    'Dependency-Update-Tool scores 0 of 10: no update tool detected.',
    'License scores 0 of 10: license file not detected.',
    'Packaging is inconclusive: packaging workflow not detected.',
    'SAST scores 0 of 10: no SAST tool detected.',
    'Security-Policy scores 0 of 10: security policy file not detected.',
  ]);
  expect(entry.summary).toMatch(/^It does not use the network\. Scores out of 10: Binary-Artifacts 9,/);
});

it('is given no file that git ignores', async () => {
  const { evidence } = entryOf(await workspaceWith(recorded('findings')).commit().execute(), 'scorecard');
  expect(evidence[0].metadata.stderr.trim().split('\n')).toEqual(['package.json', 'tool.bin']);
});

it('counts a changed binary, which has no changed line', async () => {
  const workspace = workspaceWith(recorded('findings')).commit();
  const report = await workspace.write({ 'tool.bin': new Uint8Array([0, 2]) }).execute({ base: 'main' });
  expect(failuresOf(report)).toEqual(['Binary-Artifacts tool.bin']);
});

it('finds the place between a text with colons and a remedy', async () => {
  const details = [`Warn: input 'a: b': ${WORKFLOW}:2-4: update it: see the docs`];
  const report = await workspaceWith({
    checks: [{ name: 'Dangerous-Workflow', score: 0, details }],
  }).execute();
  expect(report.findings).toMatchObject([
    { message: "input 'a: b'", file: WORKFLOW, line: 2, endLine: 4, detail: 'update it: see the docs' },
  ]);
});

it('fails on a dangerous workflow in a report without details', async () => {
  const report = await workspaceWith({ checks: [{ name: 'Dangerous-Workflow', score: 0 }] }).execute();
  expect(failuresOf(report)).toEqual(['Dangerous-Workflow']);
});

it.each([
  ['a check that broke, whatever the exit code', recorded('bad-workflow'), 'invalid GitHub workflow'],
  ['only inconclusive checks', { checks: [{ name: 'Packaging', score: -1 }] }, 'No check reached a score'],
  ['no check', { checks: null }, 'No check reached a score'],
])('is an error with %s', async (_, output, text) => {
  const entry = entryOf(await workspaceWith(output).execute(), 'scorecard');
  expect(entry).toMatchObject({ status: 'error', summary: expect.stringContaining(text) });
});

it.each([
  [{}, 'It does not use the network.'],
  [{ checks: ['License', 'Fuzzing'] }, 'It may use the network, for Fuzzing.'],
  [{ args: ['--checks=Vulnerabilities'] }, 'It may use the network, for Vulnerabilities.'],
  [{ command: 'scorecard --local . --format json' }, 'It may use the network:'],
])('says whether %j uses the network', async (settings, text) => {
  const workspace = workspaceWith(recorded('findings')).configure({ toolAdapters: { scorecard: settings } });
  expect(entryOf(await workspace.execute(), 'scorecard').summary).toContain(text);
});

it('is recommended where there is CI', () => {
  const detect = (files) => scorecard.detect(new Folder(createWorkspace(files).root));
  expect(detect({ [WORKFLOW]: '' })).toMatchObject({ state: 'recommended', priority: 'low' });
  expect(detect({ 'package.json': {} })).toBeUndefined();
});
