import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FormatError } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { readMutationJson } from './mutation-json';

const RECORDED = readFileSync(join(import.meta.dirname, 'fixtures/stryker-mutation.json'), 'utf8').trim();
const folder = createWorkspace();
const read = (content) => readMutationJson(folder.write({ 'report.json': content }).path('report.json'));
const mutant = (fields) => ({ status: 'Survived', location: { start: { line: 1 } }, ...fields });
const withMutants = (mutants, source?) => ({ files: { 'a.js': { source, mutants: mutants.map(mutant) } } });
const withStatus = (status) => withMutants([{ status }]);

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
    expect(mutants.find(({ reportedId }) => reportedId === '3')).toEqual({
      reportedId: '3',
      file: 'src/free.js',
      line: 2,
      column: 10,
      endLine: 2,
      endColumn: 22,
      status: 'survived',
      mutator: 'EqualityOperator',
      replacement: 'total > 100',
      diff: { before: '  return total >= 100;', after: '  return total > 100;' },
      ranBy: ['ships free', 'charges'],
    });
    expect(mutants.find(({ reportedId }) => reportedId === '0').diff.after).toBe(
      'export function isFree(total) {}',
    );
    expect(rest).toMatchObject({ breakScore: 90, isIncremental: false, pending: 0 });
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

  it('counts the mutants that are still pending, and those that the clock stopped', () => {
    const mutants = [
      { status: 'Pending' },
      { status: 'Timeout' },
      { status: 'Timeout', statusReason: 'Slow' },
      { status: 'Timeout', statusReason: 'Hit limit reached (501/500)' },
      { status: 'Killed' },
    ];
    expect(read({ ...withMutants(mutants), config: { incremental: true } })).toMatchObject({
      pending: 1,
      clockTimeouts: 2,
      isIncremental: true,
    });
  });

  it('names only the test that killed a mutant, and no test that the report does not list', () => {
    const testFiles = { 'a.test.js': { tests: [1, 2].map((id) => ({ id, name: `test ${id}` })) } };
    const report = withMutants([{ coveredBy: [1, 2], killedBy: [2] }, { coveredBy: [3] }]);
    expect(read({ ...report, testFiles }).mutants.map(({ killedBy }) => killedBy)).toEqual([
      ['test 2'],
      undefined,
    ]);
  });

  it('has a diff only where the report holds the place, the source and the replacement', () => {
    const at = (line, column) => ({ line, column });
    const mutants = [
      { replacement: '0', location: { start: at(1, 3), end: at(2, 2) } },
      { location: { start: at(1, 3), end: at(2, 2) } },
      { replacement: '0', location: { start: at(1), end: at(2, 2) } },
      { replacement: '0', location: { start: at(1, 3) } },
      { replacement: '0', location: { start: at(1, 3), end: at(9, 2) } },
      { replacement: '0', location: { start: at(9, 3), end: at(2, 2) } },
    ];
    const [whole, ...partial] = read(withMutants(mutants, 'f(a +\r\nb);\r\n')).mutants;
    expect(whole.diff).toEqual({ before: 'f(a +\nb);', after: 'f(0);' });
    expect(partial.filter(({ diff }) => diff)).toEqual([]);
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
    const asMutant = fc.jsonValue().map((value) => ({ files: { 'a.js': { mutants: [value] } } }));
    const property = fc.property(fc.oneof(fc.uint8Array(), fc.json(), asMutant), (content) => {
      expect(() => read(content)).toThrow(FormatError);
    });
    fc.assert(property, { seed: 1 });
  });
});
