// Cloudflare's pool, which runs the tests in workerd. That program gets the port of a new server at each start.
import assert from 'node:assert/strict';

const visits = (text) => `export async function visit(store) {\n  await store.put('page', ${text});\n}\n`;
const test = (expected) => `import { env } from 'cloudflare:test';
import { expect, it } from 'vitest';
import { visit } from './visit.js';
it('notes a visit', async () => {
  await visit(env.VISITS);
  expect(await env.VISITS.get('page')).toBe('${expected}');
});
`;

export default {
  conda: ['nodejs=24'],
  files: {
    'package.json': {
      name: 'visits',
      type: 'module',
      scripts: { test: 'vitest run' },
      devDependencies: {
        '@cloudflare/vitest-pool-workers': '0.16',
        '@vitest/coverage-istanbul': '4.1.12',
        vitest: '4.1.12',
      },
    },
    'vitest.config.js': `import { cloudflareTest } from '@cloudflare/vitest-pool-workers';
const miniflare = { compatibilityDate: '2025-03-10', kvNamespaces: ['VISITS'] };
export default { plugins: [cloudflareTest({ miniflare })], test: { coverage: { provider: 'istanbul' } } };
`,
    'src/visit.js': visits("'seen'"),
    'src/visit.test.js': test('seen'),
  },
  install: ['npm install'],
  edit: { file: 'src/visit.js', from: "'seen'", to: '`seen`' },
  plant: { file: 'src/visit.js', text: 'export function levy(n) {\n  return n / 20;\n}\n', line: 'n / 20' },

  // What a control has stored would hide the removal of the call.
  async more(repository) {
    const { report, output } = await repository
      .write({ 'src/visit.js': visits("'read'"), 'src/visit.test.js': test('read') })
      .gate();
    const { summary } = report.toolAdapters.find(({ kind }) => kind === 'stryker');
    assert.match(summary, /^Results: 3 by confirm\. Tests kill 3 of 3 /, output);
  },
};
