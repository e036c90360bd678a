const BUILD = 'esbuild src/index.js --bundle --format=esm --sourcemap --outfile=dist/index.js';

/** A Turborepo in which `till` tests a line of `tax` through its build. `manifest` names the installer. */
export function turborepo({ turbo, manifest, files }) {
  const scripts = { build: BUILD, test: 'vitest run' };
  const own = {
    type: 'module',
    exports: './dist/index.js',
    scripts,
    devDependencies: { vitest: '4.1.12', esbuild: '0.28.2' },
  };
  const test = (name, expected) =>
    `import { expect, it } from 'vitest';\nimport { ${name} } from './index.js';\nit('works', () => expect(${name}(10)).toBe(${expected}));\n`;
  return {
    files: {
      '.gitignore': 'node_modules\n.turbo\n.yarn\ndist\n',
      'package.json': {
        name: 'shop',
        private: true,
        workspaces: ['packages/*'],
        devDependencies: { turbo },
        ...manifest,
      },
      'turbo.json': { tasks: { build: { outputs: ['dist/**'] }, test: { dependsOn: ['^build'] } } },
      'packages/tax/package.json': { name: 'tax', ...own },
      'packages/tax/src/index.js':
        'export function vat(net) {\n  return net / 5;\n}\n\nexport function duty(net) {\n  return net / 10;\n}\n',
      'packages/tax/src/index.test.js': test('vat', 2),
      'packages/till/package.json': { name: 'till', ...own, dependencies: { tax: 'workspace:*' } },
      'packages/till/src/index.js':
        "import { duty } from 'tax';\nexport const total = (net) => net + duty(net);\n",
      'packages/till/src/index.test.js': test('total', 11),
      ...files,
    },
    edit: { file: 'packages/tax/src/index.js', from: 'net / 10', to: 'net * 0.1' },
    test: {
      file: 'packages/tax/src/new.test.js',
      text: (body) =>
        `import { it } from 'vitest';\nimport { levy } from './index.js';\nit('is new', () => { ${body} });\n`,
      call: 'levy(40)',
      value: 2,
    },
    plant: {
      file: 'packages/tax/src/index.js',
      text: 'export function levy(net) {\n  return net / 20;\n}\n',
      line: 'net / 20',
    },
  };
}
