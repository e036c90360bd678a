// Angular's unit-test builder as the executor of an Nx target.
import { angularLayout, BUILD_OPTIONS } from '../angular-workspace.mjs';

export default angularLayout({
  tools: { nx: '23', vitest: '4', jsdom: '28' },
  types: ['vitest/globals'],
  files: {
    'nx.json': {},
    'project.json': {
      name: 'till',
      projectType: 'application',
      sourceRoot: 'src',
      targets: {
        build: { executor: '@angular/build:application', ...BUILD_OPTIONS },
        test: { executor: '@angular/build:unit-test', options: { tsConfig: 'tsconfig.json' } },
      },
    },
  },
});
