import { CHROMIUM, classesOf, createWorkspace, entryOf } from '@codedecay/testing';

const inBrowser = CHROMIUM ? it : it.skip;
const reason = CHROMIUM ? '' : ' (skipped: no Chromium)';
const BROWSER = `browser: {
  enabled: true,
  headless: true,
  provider: playwright({ launchOptions: { executablePath: ${JSON.stringify(CHROMIUM)} } }),
  instances: [{ browser: 'chromium' }],
}`;

/** The packages are a link out of the workspace, where Vite would serve none. */
function gate(test, change) {
  return createWorkspace({
    'package.json': { type: 'module', scripts: { test: 'vitest run --globals' } },
    'vitest.config.js': `import { playwright } from '@vitest/browser-playwright';
      export default { cacheDir: '.cache', server: { fs: { strict: false } }, test: { ${test} } };`,
    '.gitignore': 'node_modules\n.cache\n',
  })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit()
    .write(change)
    .execute({ base: 'main' });
}

inBrowser(`tries mutants in a browser, each with no storage of an earlier run${reason}`, async () => {
  const report = await gate(BROWSER, {
    'store.js': [
      'export const save = (text) =>',
      '  localStorage.setItem(location.host, text);',
      'export const double = (n) => n * 2;',
      'export const size = [[]].at(0).length;',
      '',
    ].join('\n'),
    'store.test.js': `import { double, save } from './store.js';
      test('saves', () => {
        save('a');
        expect([localStorage.getItem(location.host), typeof double(1)]).toEqual(['a', 'number']);
      });`,
  });

  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 5 by confirm\. Tests kill 3 of 5 /);
  expect(classesOf(report)['store.js']).toMatchObject({ weak: [3, 4] });
});

inBrowser(
  `keeps reloads for the tests in Node, and asks the browser about what they leave${reason}`,
  async () => {
    const report = await gate(
      `projects: [
      { extends: true, test: { name: 'node', include: ['node.test.js'] } },
      { extends: true, test: { name: 'page', include: ['page.test.js'], ${BROWSER} } },
    ]`,
      {
        'double.js': 'export const double = (n) => n * 2;\n',
        'node.test.js':
          "import { double } from './double.js';\ntest('counts', () => expect(double(1)).toBeTypeOf('number'));",
        'page.test.js':
          "import { double } from './double.js';\ntest('doubles', () => expect(double(3)).toBe(6));",
      },
    );

    expect(entryOf(report, 'stryker').summary).toMatch(
      /^Results: 1 by reload, 1 by confirm\. Tests kill 2 of 2 /,
    );
  },
);
