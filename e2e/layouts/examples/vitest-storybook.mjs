// Stories as tests in a browser, beside tests in Node. Storybook's set-up files are installed ones, outside a copy.
import assert from 'node:assert/strict';
import { CHROMIUM } from '../../../packages/testing/src/browser.mjs';

const tag = (text) => `export function Tag({ n }) {\n  return <b role="note">{${text}}</b>;\n}\n`;
const stories = (expected) => `import { expect } from 'storybook/test';
import { Tag } from './Tag.jsx';
export default { component: Tag };
export const Three = {
  args: { n: 3 },
  play: ({ canvas }) => expect(canvas.getByRole('note').textContent).toBe('${expected}'),
};
`;
const inVersion = (version, ...names) => Object.fromEntries(names.map((name) => [name, version]));

export default {
  programs: ['chromium'],
  conda: ['nodejs=24'],
  files: {
    'package.json': {
      name: 'tags',
      type: 'module',
      scripts: { test: 'vitest run' },
      devDependencies: {
        ...inVersion('4.1.12', 'vitest', '@vitest/browser-playwright'),
        ...inVersion('11', 'storybook', '@storybook/react-vite', '@storybook/addon-vitest'),
        ...inVersion('19', 'react', 'react-dom'),
        '@vitejs/plugin-react': '5',
        playwright: '1',
        vite: '7',
      },
    },
    '.storybook/main.js': `export default {
  stories: ['../src/*.stories.jsx'],
  framework: '@storybook/react-vite',
  core: { disableTelemetry: true },
};
`,
    '.storybook/preview.js': 'export default {};\n',
    'vitest.config.js': `import { storybookTest } from '@storybook/addon-vitest/vitest-plugin';
import react from '@vitejs/plugin-react';
import { playwright } from '@vitest/browser-playwright';

const browser = {
  enabled: true,
  provider: playwright({ launchOptions: { executablePath: '${CHROMIUM}' } }),
  instances: [{ browser: 'chromium' }],
};
export default {
  test: {
    projects: [
      { test: { name: 'node', globals: true } },
      { plugins: [react(), storybookTest()], test: { name: 'stories', browser } },
    ],
  },
};
`,
    'src/fee.js': 'export function fee(n) {\n  return n + 1;\n}\n',
    'src/fee.test.js': "import { fee } from './fee.js';\nit('charges', () => expect(fee(2)).toBe(3));\n",
    'src/Tag.jsx': tag('n + 1'),
    'src/Tag.stories.jsx': stories(4),
  },
  install: ['npm install --legacy-peer-deps'],
  edit: { file: 'src/Tag.jsx', from: 'n + 1', to: '1 + n' },
  plant: { file: 'src/fee.js', text: 'export function levy(n) {\n  return n / 20;\n}\n', line: 'n / 20' },

  async more(repository) {
    const { report, output } = await repository
      .write({ 'src/Tag.jsx': tag('n > 9 ? n : n * 2'), 'src/Tag.stories.jsx': stories(6) })
      .gate();
    const { summary } = report.toolAdapters.find(({ kind }) => kind === 'stryker');
    assert.match(summary, /^Results: 5 by confirm\. Tests kill 3 of 5 /, output);
  },
};
