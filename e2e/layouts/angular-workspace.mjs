import { triesFaults } from './faults.mjs';

const spec = (title, net, vat) =>
  `import { TestBed } from '@angular/core/testing';\nimport { Tax } from './tax';\n\ndescribe('Tax', () => {\n  it('${title}', () => {\n    expect(TestBed.inject(Tax).vat(${net})).toBe(${vat});\n  });\n});\n`;
const angular = (...names) => Object.fromEntries(names.map((name) => [`@angular/${name}`, '~21.2.0']));

export const BUILD_OPTIONS = {
  options: { browser: 'src/tax.ts', index: false, tsConfig: 'tsconfig.json' },
  configurations: { development: { optimization: false, sourceMap: true } },
};

/** The files of an `angular.json` workspace with one application. */
export function angularJson(test) {
  const build = { builder: '@angular/build:application', ...BUILD_OPTIONS };
  const till = { projectType: 'application', root: '', sourceRoot: 'src', architect: { build, test } };
  return { 'angular.json': { version: 1, projects: { till } } };
}

/** A layout with one Angular service, whatever runs its tests. */
export function angularLayout({ files, scripts, tools, types, programs }) {
  return {
    programs,
    files: {
      '.gitignore': 'node_modules\n.angular\n.nx\n',
      'package.json': {
        name: 'till',
        private: true,
        scripts,
        dependencies: { ...angular('common', 'compiler', 'core', 'platform-browser'), rxjs: '7', tslib: '2' },
        devDependencies: { ...angular('build', 'cli', 'compiler-cli'), typescript: '~5.9.2', ...tools },
      },
      'tsconfig.json': {
        compilerOptions: { target: 'es2022', module: 'preserve', skipLibCheck: true, types },
        include: ['src'],
      },
      'src/tax.ts':
        "import { Injectable } from '@angular/core';\n\n@Injectable({ providedIn: 'root' })\nexport class Tax {\n  vat(net: number) {\n    return net / 5;\n  }\n}\n",
      'src/fifth.spec.ts': spec('is a fifth', 10, 2),
      'src/zero.spec.ts': spec('is none of nothing', 0, 0),
      ...files,
    },
    install: ['npm install'],
    edit: { file: 'src/tax.ts', from: 'net / 5', to: 'net * 0.2' },
    test: {
      file: 'src/new.spec.ts',
      text: (body) => `import { levy } from './tax';\nit('is new', () => { ${body} expect(1).toBe(1); });\n`,
      call: 'levy(40)',
      value: 2,
    },
    // The bundler drops it.
    plant: {
      file: 'src/tax.ts',
      text: '\nexport function levy(net: number) {\n  return net / 20;\n}\n',
      line: 'net / 20',
    },
    more: (repository) =>
      triesFaults(repository, {
        source: { file: 'src/tax.ts', from: 'net / 5', to: 'net / 4' },
        tests: ['src/fifth.spec.ts', 'src/zero.spec.ts'],
      }),
  };
}
