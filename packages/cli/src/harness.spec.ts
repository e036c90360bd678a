import { createWorkspace } from '@codedecay/testing';
import * as api from './api';

const SURVIVOR = {
  schemaVersion: '1.0',
  files: {
    'a.js': {
      source: 'one();\n',
      mutants: [
        {
          id: '0',
          mutatorName: 'Call',
          status: 'Survived',
          location: { start: { line: 1, column: 1 }, end: { line: 1, column: 4 } },
        },
      ],
    },
  },
};
const MATCH = {
  results: [
    {
      check_id: 'no-one',
      path: 'a.js',
      start: { line: 1, col: 1 },
      end: { line: 1, col: 4 },
      extra: { message: 'Not one.', severity: 'ERROR' },
    },
  ],
  errors: [],
};
const writes = { command: 'cp made.json report.json', reportPath: 'report.json' };

describe.each([
  ['createStrykerHarness', 'stryker', writes, SURVIVOR],
  ['createSemgrepHarness', 'semgrep', writes, MATCH],
  ['createPlaywrightHarness', 'playwright', { command: 'cp made.json report.json; false' }, {}],
  ['createSchemathesisHarness', 'schemathesis', { command: 'cp made.json report.json; false' }, {}],
  ['createPactHarness', 'pact', { command: 'cp made.json report.json; false' }, {}],
])('%s', (name, kind, options, made) => {
  it("runs nothing until it is allowed to, and then gives the tool's failure", async () => {
    const workspace = createWorkspace({ 'a.js': 'one();\n', 'made.json': made });
    const run = (more) => api[name]({ ...options, ...more }).run({ cwd: workspace.root });

    expect([await run(), workspace.has('report.json')]).toMatchObject([{ kind, status: 'skipped' }, false]);
    expect([await run({ allowCommands: true }), workspace.has('report.json')]).toMatchObject([
      { kind, status: 'failed' },
      true,
    ]);
  });

  it('refuses an option that it does not know', () => {
    expect(() => api[name]({ comand: 'x' })).toThrow('The nearest known key is "command"');
  });
});
