import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { adapters } from './registry';

const { env } = process;
afterEach(() => (process.env = env));

function detect(kind, programs, variables = {}) {
  const bin = createWorkspace(Object.fromEntries(programs.map((name) => [name, ''])));
  const { root } = createWorkspace({ 'go.mod': '', '.semgrep.yml': 'rules: [{ id: a }]' });
  process.env = { PATH: bin.root, ...variables };
  return adapters.find((adapter) => adapter.kind === kind).detect(new Folder(root), []);
}

it.each([
  ['osv', ['go', 'brew'], 'brew install osv-scanner'],
  ['osv', ['go'], 'go install github.com/google/osv-scanner/v2/cmd/osv-scanner@latest'],
  ['semgrep', ['uv', 'pip'], 'uv tool install semgrep'],
  ['semgrep', ['semgrep', 'pipx'], undefined],
])('tells how to install %s where the PATH has %j', (kind, programs, install) => {
  expect(detect(kind, programs).install).toBe(install);
});

it('names a page, and no command, where no installer fits', () => {
  const { install, reason } = detect('osv', ['pipx']);
  expect(install).toBeUndefined();
  expect(reason).toContain('To install it, see google.github.io/osv-scanner/installation/');
});

it('offers pip only in a virtual environment', () => {
  expect(detect('semgrep', ['pip'])).not.toHaveProperty('install');
  expect(detect('semgrep', ['pip'], { VIRTUAL_ENV: '.venv' })).toMatchObject({
    state: 'needs-setup',
    reason: 'Its rules are in .semgrep.yml. semgrep is not on the PATH.',
    install: 'python3 -m pip install semgrep',
  });
});
