// `ng test` on Vitest, with a Vitest config and thresholds of its own.
import { angularJson, angularLayout } from '../angular-workspace.mjs';

const options = { tsConfig: 'tsconfig.json', runnerConfig: true, coverageThresholds: { lines: 101 } };

export default angularLayout({
  scripts: { test: 'ng test' },
  tools: { vitest: '4', jsdom: '28' },
  types: ['vitest/globals'],
  files: {
    ...angularJson({ builder: '@angular/build:unit-test', options }),
    'vitest-base.config.mts':
      "import { defineConfig } from 'vitest/config';\nexport default defineConfig({ test: { testTimeout: 20_000 } });\n",
  },
});
