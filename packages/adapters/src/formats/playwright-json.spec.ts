import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPathResolver, FormatError } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { readPlaywrightJson } from './playwright-json';

const file = 'e2e/shop.spec.js';
const workspace = createWorkspace({ [file]: '' });
const resolve = createPathResolver(workspace.root);
const recorded = (name) =>
  readFileSync(join(import.meta.dirname, `fixtures/playwright/${name}.json`), 'utf8');
const read = (text) =>
  readPlaywrightJson(workspace.write({ 'report.json': text }).path('report.json'), resolve);

describe("Playwright's JSON", () => {
  it('gives one result per test, however many attempts it took', () => {
    const { tests, errors } = read(recorded('outcomes'));
    expect(errors).toEqual([]);
    expect(tests).toMatchObject([
      { name: 'passes', status: 'passed', file, line: 2 },
      { name: 'fails as it should', status: 'passed', line: 7, message: undefined, attachments: [] },
      {
        name: 'should have failed',
        status: 'failed',
        line: 8,
        message: 'It is marked to fail, but it passed.',
      },
      { name: 'is skipped', status: 'skipped', line: 9 },
      {
        name: 'basket > fails',
        status: 'failed',
        line: 4,
        message: expect.stringContaining('Expected: 2\n'),
      },
      { name: 'basket > is flaky', status: 'flaky', line: 5, attachments: [expect.stringMatching(/\.md$/)] },
    ]);
  });

  it('locates a file that does not load', () => {
    expect(read(recorded('load-error')).errors).toContainEqual({
      file,
      line: 1,
      message: expect.stringContaining("Cannot find module './gone'"),
    });
  });

  it('refuses a cut-off report and garbage', () => {
    const whole = recorded('outcomes').trim();
    const cut = fc.nat(whole.length - 1).map((length) => whole.slice(0, length));
    fc.assert(
      fc.property(fc.oneof(cut, fc.json(), fc.uint8Array()), (text) => {
        expect(() => read(text)).toThrow(FormatError);
      }),
      { seed: 1 },
    );
  });
});
