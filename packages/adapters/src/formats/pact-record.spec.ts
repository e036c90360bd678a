import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FormatError } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { consumerInteractions, providerInteractions, readPactRecord } from './pact-record';

const workspace = createWorkspace();
const recorded = (name) => readFileSync(join(import.meta.dirname, `fixtures/pact/${name}.json`), 'utf8');
const read = (text) => readPactRecord(workspace.write({ 'record.json': text }).path('record.json')) as never;

function providerWith(change) {
  const record = JSON.parse(recorded('provider-failed'));
  return providerInteractions(read({ ...record, results: { ...record.results, ...change(record.results) } }));
}
const statusesOf = (interactions) => interactions.map(({ status }) => status);

describe('records of a Pact run', () => {
  it("fails only the consumer's interaction that the mock server missed", () => {
    expect(consumerInteractions(read(recorded('consumer-failed')))).toMatchObject([
      { consumer: 'web', provider: 'api', description: 'item one', status: 'passed' },
      {
        description: 'item two',
        status: 'failed',
        message:
          'GET /items/3 was sent, but is in no interaction.\nGET /items/2 was expected, but never sent.',
      },
    ]);
  });

  it("tells apart two consumers' interactions with one description", () => {
    const message = '$.id: Expected 1 (Integer) to be equal to 2 (Integer)';
    expect(providerInteractions(read(recorded('provider-failed')))).toEqual([
      { consumer: 'web', provider: 'api', description: 'item one', status: 'passed' },
      { consumer: 'web', provider: 'api', description: 'item two', status: 'failed', message },
      { consumer: 'app', provider: 'api', description: 'item one', status: 'failed', message },
    ]);
  });

  it('finds no interaction in a verification that Pact passed after a filter matched none', () => {
    expect(providerInteractions(read(recorded('provider-empty')))).toEqual([]);
  });

  it('does not hold a pending interaction against the provider', () => {
    const pending = providerWith(({ errors }) => ({ result: true, errors: [], pendingErrors: errors }));
    expect(statusesOf(pending)).toEqual(['passed', 'todo', 'todo']);
  });

  it('goes by the printed text where the results list no interactions', () => {
    expect(statusesOf(providerWith(() => ({ interactionResults: undefined })))).toEqual([
      'passed',
      'failed',
      'failed',
    ]);
  });

  it('fails a failed verification that names no cause', () => {
    expect(statusesOf(providerWith(() => ({ errors: [], interactionResults: [] })))).toEqual(['failed']);
  });

  it('refuses a cut-off record and garbage', () => {
    const whole = recorded('provider-failed').trim();
    const cut = fc.nat(whole.length - 1).map((length) => whole.slice(0, length));
    fc.assert(
      fc.property(fc.oneof(cut, fc.json(), fc.uint8Array()), (text) => {
        expect(() => read(text)).toThrow(FormatError);
      }),
      { seed: 1 },
    );
  });
});
