import assert from 'node:assert/strict';

const FILE = '.github/workflows/greet.yml';

const workflow = (step) => ({
  [FILE]: `on: issues
permissions: { contents: read }
jobs:
  greet:
    runs-on: ubuntu-latest
    steps:
      - ${step}
`,
});

export default {
  name: 'scorecard',
  conda: { scorecard: 'scorecard' },
  base: workflow('run: echo hello'),
  weak: workflow('run: echo "${{ github.event.issue.title }}"'),
  strong: workflow(`{ run: 'echo "$TITLE"', env: { TITLE: '\${{ github.event.issue.title }}' } }`),
  config: { toolAdapters: { scorecard: true } },
  kinds: ['scorecard'],
  assertWeak({ findings, toolAdapters }) {
    assert.deepEqual(
      findings
        .filter(({ check, failing }) => check === 'scorecard' && failing)
        .map(({ rule, file, line }) => ({ rule, file, line })),
      [{ rule: 'Dangerous-Workflow', file: FILE, line: 7 }],
    );
    assert.match(toolAdapters.find(({ kind }) => kind === 'scorecard').summary, /does not use the network/);
  },
};
