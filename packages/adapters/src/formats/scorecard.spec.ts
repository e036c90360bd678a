import { createWorkspace } from '@codedecay/testing';
import { readScorecard } from './scorecard';

const workspace = createWorkspace();
const resolve = (path) => (path === 'ci.yml' ? '.github/ci.yml' : undefined);
const read = (checks) => readScorecard(workspace.write({ report: { checks } }).path('report'), resolve);

describe("Scorecard's report", () => {
  it('tells a score of 0 from an inconclusive check', () => {
    const checks = [
      { name: 'License', score: 0, reason: 'none', documentation: { url: 'https://example.com/license' } },
      { name: 'Packaging', score: -1, details: ['Info: no workflow: ci.yml:1'] },
    ];
    expect(read(checks)).toEqual([
      { name: 'License', score: 0, reason: 'none', url: 'https://example.com/license', warnings: [] },
      { name: 'Packaging', reason: '', warnings: [] },
    ]);
    expect(read(null)).toEqual([]);
  });

  it.each([
    ['binary: ci.yml', { text: 'binary', file: '.github/ci.yml' }],
    ['no limit: ci.yml:0', { text: 'no limit', file: '.github/ci.yml' }],
    ['write: all: ci.yml:12', { text: 'write: all', file: '.github/ci.yml', line: 12 }],
    [
      'not pinned: ci.yml:12-14: pin it: see the docs',
      { text: 'not pinned', file: '.github/ci.yml', line: 12, endLine: 14, remedy: 'pin it: see the docs' },
    ],
    ['ci.yml: gone.yml:3', { text: 'ci.yml: gone.yml:3' }],
    ['ends with: ', { text: 'ends with: ' }],
  ])('places the warning %j', (detail, warning) => {
    expect(read([{ name: 'A', score: 5, details: [`Warn: ${detail}`] }])[0].warnings).toEqual([warning]);
  });
});
