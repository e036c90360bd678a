import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FormatError } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { printedWarnings, readSchemathesisJunit, readSchemathesisOutput } from './schemathesis-failures';

const workspace = createWorkspace();
const recorded = (name) => readFileSync(join(import.meta.dirname, 'fixtures/schemathesis', name), 'utf8');
const saved = (text) => workspace.write({ report: text }).path('report');

describe("Schemathesis's results", () => {
  it('splits a test case into its checks', async () => {
    expect(await readSchemathesisJunit(saved(recorded('failures.xml')))).toMatchObject({
      tested: 3,
      errors: [],
      failures: [
        { operation: 'GET /items', code: 'ST108', title: 'Response violates schema' },
        { operation: 'GET /items/{id}', code: 'ST101', title: 'Server error', explanation: '' },
        {
          operation: 'GET /items/{id}',
          title: 'Undocumented status code',
          explanation: 'Received: 500\nDocumented: 200, 404',
          response: expect.stringMatching(/^\[500\]/),
          requests: expect.stringMatching(/^curl -X GET \S+\/items\/made-\d+$/),
        },
      ],
    });
  });

  it('reads the same from the console as from JUnit XML', async () => {
    for (const name of ['failures', 'skipped']) {
      const fromJunit = await readSchemathesisJunit(saved(recorded(`${name}.xml`)));
      expect(readSchemathesisOutput(saved(recorded(`${name}.txt`)))).toEqual(fromJunit);
    }
  });

  it('takes a server that is down for an error, and no failure', async () => {
    expect(await readSchemathesisJunit(saved(recorded('down.xml')))).toEqual({
      tested: 0,
      failures: [],
      errors: ['POST /items: Network Error: Connection failed'],
    });
  });

  it('keeps a failure whose wording it does not know', async () => {
    const xml = '<testsuite><testcase name="GET /a"><failure>It broke</failure></testcase></testsuite>';
    expect((await readSchemathesisJunit(saved(xml))).failures).toMatchObject([{ explanation: 'It broke' }]);
  });

  it('passes on the warnings of a run that passed', () => {
    expect(printedWarnings(recorded('unauthorized.txt'))).toEqual([
      'Schemathesis warns: Authentication failed: 3 operations returned only 401/403 responses.',
    ]);
  });

  it('refuses a cut-off report and garbage', async () => {
    const whole = recorded('failures.xml').trim();
    const cut = fc.nat(whole.length - 1).map((length) => whole.slice(0, length));
    await fc.assert(
      fc.asyncProperty(fc.oneof(cut, fc.string(), fc.uint8Array()), async (text) => {
        await expect(readSchemathesisJunit(saved(text))).rejects.toThrow(FormatError);
      }),
      { seed: 1 },
    );
  });

  it('refuses console text that ends before the verdict, and knows other text for not its own', () => {
    const whole = recorded('failures.txt');
    const length = fc.integer({ min: whole.indexOf('\n'), max: whole.lastIndexOf('3 failures in') });
    fc.assert(
      fc.property(length, fc.uint8Array(), (at, garbage) => {
        expect(() => readSchemathesisOutput(saved(whole.slice(0, at)))).toThrow(FormatError);
        expect(readSchemathesisOutput(saved(garbage))).toBeUndefined();
      }),
      { seed: 1 },
    );
  });
});
