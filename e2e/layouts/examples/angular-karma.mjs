// `ng test` on Karma, with Angular's built-in config.
import { angularJson, angularLayout } from '../angular-workspace.mjs';

export default angularLayout({
  programs: ['chromium'],
  scripts: { test: 'CHROME_BIN=chromium ng test --browsers=ChromeHeadlessNoSandbox' },
  tools: {
    karma: '6',
    'karma-chrome-launcher': '3',
    'karma-jasmine': '5',
    'karma-jasmine-html-reporter': '2',
    'jasmine-core': '5',
    '@types/jasmine': '5',
  },
  types: ['jasmine'],
  files: angularJson({ builder: '@angular/build:karma', options: { tsConfig: 'tsconfig.json' } }),
});
