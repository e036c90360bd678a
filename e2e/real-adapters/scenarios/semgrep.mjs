import assert from 'node:assert/strict';

const FILE = 'packages/settings/src/parse.js';

const source = (parse) => `export function legacy(text) {
  return eval(text);
}

export function parse(text) {
  return ${parse};
}
`;

export default {
  name: 'semgrep',
  pypi: { semgrep: 'semgrep' },
  base: {
    '.semgrep.yml': '# The rules are in .semgrep/\n',
    '.semgrep/javascript.yml': `rules:
  - id: no-eval
    languages: [javascript]
    severity: CRITICAL
    message: Do not evaluate text as code.
    pattern: eval(...)
`,
    'packages/settings/project.json': { name: 'settings' },
    [FILE]: source('text'),
  },
  weak: { [FILE]: source('eval(`(${text})`)') },
  strong: { [FILE]: source('JSON.parse(text)') },
  config: { projects: { settings: { toolAdapters: { semgrep: true } } } },
  kinds: ['semgrep'],
  assertWeak({ findings }) {
    // The same call on line 2 is older than the change.
    assert.deepEqual(
      findings
        .filter(({ check }) => check === 'semgrep')
        .map(({ rule, file, line, failing }) => ({ rule, file, line, failing })),
      [{ rule: 'no-eval', file: FILE, line: 6, failing: true }],
    );
  },
};
