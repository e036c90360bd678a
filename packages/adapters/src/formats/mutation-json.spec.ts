import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FormatError } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { readMutationJson } from './mutation-json';

const RECORDED = readFileSync(join(import.meta.dirname, 'fixtures/stryker-mutation.json'), 'utf8').trim();
const folder = createWorkspace();
const read = (content) => readMutationJson(folder.write({ 'report.json': content }).path('report.json'));
const withStatus = (status) => ({
  files: { 'a.js': { mutants: [{ status, location: { start: { line: 1 } } }] } },
});

describe('a mutation report', () => {
  it('gives each mutant its place, its diff and its tests', () => {
    const { mutants, ...rest } = read(RECORDED);
    expect(mutants.map(({ line, status }) => `${line} ${status}`).sort()).toEqual([
      '1 killed',
      '2 killed',
      '2 killed',
      '2 killed',
      '2 survived',
      '4 no-coverage',
      '4 survived',
    ]);
    expect(mutants.find(({ id }) => id === '3')).toEqual({
      id: '3',
      file: 'src/free.js',
      line: 2,
      column: 10,
      endLine: 2,
      endColumn: 22,
      status: 'survived',
      mutator: 'EqualityOperator',
      replacement: 'total > 100',
      diff: { before: '  return total >= 100;', after: '  return total > 100;' },
      tests: ['ships free', 'charges'],
    });
    expect(mutants.find(({ id }) => id === '0').diff.after).toBe('export function isFree(total) {}');
    expect(rest).toMatchObject({ breakScore: 90, isIncremental: false, reachesNothing: false, pending: 0 });
  });

  it.each([
    ['no_coverage', 'no-coverage'],
    ['No Coverage', 'no-coverage'],
    ['SURVIVED', 'survived'],
    ['Timeout', 'timeout'],
    ['CompileError', 'invalid'],
    ['RuntimeError', 'invalid'],
    ['Ignored', 'ignored'],
  ])('reads the status %s', (written, status) => {
    expect(read(withStatus(written)).mutants).toMatchObject([{ status }]);
  });

  it('refuses a status that it does not know, and a file that is no report', () => {
    expect(() => read(withStatus('Maybe'))).toThrow('the mutant at a.js:1 has the unknown status "Maybe"');
    expect(() => read({})).toThrow('it is not a mutation report');
  });

  it('refuses a report that is cut off anywhere', () => {
    const property = fc.property(fc.nat(RECORDED.length - 1), (length) => {
      expect(() => read(RECORDED.slice(0, length))).toThrow(FormatError);
    });
    fc.assert(property, { seed: 1 });
  });

  it('answers garbage with a format error', () => {
    const asMutant = fc.jsonValue().map((mutant) => ({ files: { 'a.js': { mutants: [mutant] } } }));
    const property = fc.property(fc.oneof(fc.uint8Array(), fc.json(), asMutant), (content) => {
      expect(() => read(content)).toThrow(FormatError);
    });
    fc.assert(property, { seed: 1 });
  });
});
