// Vitest with jsdom, and packages that can be set up only once: Angular's test bed, and Lit's custom elements.
import assert from 'node:assert/strict';

const service = (rate) =>
  `import { InjectionToken } from '@angular/core';\nexport const RATE = new InjectionToken('rate', { factory: () => ${rate} });\n`;
const injects = (expected) =>
  `import { TestBed } from '@angular/core/testing';\nimport { RATE } from './rate.js';\nit('injects', () => expect(TestBed.inject(RATE)).toBe(${expected}));\n`;
const element = (text) =>
  `import { LitElement } from 'lit';\nexport class Badge extends LitElement {\n  render() {\n    return ${text};\n  }\n}\ncustomElements.define('x-badge', Badge);\n`;
const shows = (expected) =>
  `import './badge.js';\nit('shows', async () => {\n  const badge = document.body.appendChild(document.createElement('x-badge'));\n  await badge.updateComplete;\n  expect(badge.shadowRoot.textContent).toBe('${expected}');\n});\n`;

export default {
  files: {
    'package.json': {
      name: 'page',
      type: 'module',
      scripts: { test: 'vitest run' },
      devDependencies: {
        vitest: '4.1.12',
        vite: '7',
        jsdom: '26',
        lit: '3',
        rxjs: '7',
        'zone.js': '0.15',
        ...Object.fromEntries(
          ['core', 'common', 'compiler', 'platform-browser'].map((name) => [`@angular/${name}`, '20']),
        ),
      },
    },
    'vitest.config.js':
      "export default { test: { globals: true, environment: 'jsdom', setupFiles: ['test-setup.js'] } };\n",
    'test-setup.js': `import 'zone.js';
import '@angular/compiler';
import { getTestBed } from '@angular/core/testing';
import { BrowserTestingModule, platformBrowserTesting } from '@angular/platform-browser/testing';
getTestBed().initTestEnvironment(BrowserTestingModule, platformBrowserTesting());
`,
    'src/rate.js': service('2 * 10'),
    'src/rate.test.js': injects(20),
    'src/badge.js': element("'new'"),
    'src/badge.test.js': shows('new'),
  },
  install: ['npm install'],
  edit: { file: 'src/badge.js', from: "return 'new'", to: 'return `new`' },
  plant: {
    file: 'src/rate.js',
    text: 'export function levy(net) {\n  return net / 20;\n}\n',
    line: 'net / 20',
  },

  async more(repository) {
    const { report, output } = await repository
      .write({
        'src/rate.js': service('3 * 10'),
        'src/rate.test.js': injects(30),
        'src/badge.js': element("'sale'"),
        'src/badge.test.js': shows('sale'),
      })
      .gate();
    const { summary } = report.toolAdapters.find(({ kind }) => kind === 'stryker');
    assert.match(summary, /^Results: 3 by reload, 2 by confirm\. Tests kill 4 of 5 /, output);
  },
};
