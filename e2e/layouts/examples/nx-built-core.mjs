// Nx over pnpm packages: the suite is `test:lib`, and an adapter tests the core through its build.
const BUILD = 'esbuild src/index.js --bundle --format=esm --sourcemap --outfile=dist/index.js';
const scripts = { 'test:lib': 'vitest', 'test:lib:dev': 'vitest --watch', 'test:types': 'exit 1' };
const test = (name, expected) =>
  `import { expect, it } from 'vitest';\nimport { ${name} } from '../src/index.js';\nit('works', () => expect(${name}(4)).toBe(${expected}));\n`;

export default {
  npm: ['pnpm@10.34.10'],
  files: {
    '.gitignore': 'node_modules\n.nx\ndist\n',
    'package.json': {
      name: 'signals',
      private: true,
      devDependencies: { nx: '22.7.12', vitest: '4.1.12', esbuild: '0.28.2' },
    },
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'nx.json': {
      targetDefaults: {
        'test:lib': { dependsOn: ['^build'] },
        build: { cache: true, outputs: ['{projectRoot}/dist'] },
      },
    },
    'packages/core/package.json': {
      name: 'core',
      type: 'module',
      exports: './dist/index.js',
      scripts: { ...scripts, build: BUILD },
    },
    'packages/core/src/index.js':
      'export function up(n) {\n  return n + 1;\n}\n\nexport function down(n) {\n  return n - 1;\n}\n',
    'packages/core/tests/index.test.js': test('up', 5),
    'packages/view/package.json': {
      name: 'view',
      type: 'module',
      scripts,
      dependencies: { core: 'workspace:*' },
    },
    'packages/view/src/index.js': "import { down } from 'core';\nexport const back = (n) => down(n);\n",
    'packages/view/tests/index.test.js': test('back', 3),
  },
  install: ['pnpm install --no-frozen-lockfile'],
  edit: { file: 'packages/core/src/index.js', from: 'n - 1', to: '-1 + n' },
  test: {
    file: 'packages/core/tests/new.test.js',
    text: (body) =>
      `import { it } from 'vitest';\nimport { stay } from '../src/index.js';\nit('is new', () => { ${body} });\n`,
    call: 'stay(4)',
    value: 4,
  },
  plant: {
    file: 'packages/core/src/index.js',
    text: 'export function stay(n) {\n  return +n;\n}\n',
    line: '+n',
  },
};
