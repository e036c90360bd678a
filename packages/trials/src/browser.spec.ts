import { CHROMIUM, classesOf, createWorkspace, entryOf } from '@codedecay/testing';

const inBrowser = (name, test) =>
  CHROMIUM ? it(name, test) : it.skip(`${name} (skipped: no Chromium)`, test);
const BROWSER = `browser: {
  enabled: true,
  headless: true,
  provider: playwright({ launchOptions: { executablePath: ${JSON.stringify(CHROMIUM)} } }),
  instances: [{ browser: 'chromium' }],
}`;

/** The packages are a link out of the workspace, where Vite would serve none. */
function gate(settings, change) {
  return createWorkspace({
    'package.json': { type: 'module', scripts: { test: 'vitest run --globals' } },
    'vitest.config.js': `import { playwright } from '@vitest/browser-playwright';
      export default { cacheDir: '.cache', server: { fs: { strict: false } }, ${settings} };`,
    '.gitignore': 'node_modules\n.cache\n',
  })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit()
    .write(change)
    .execute({ base: 'main' });
}

/** Of the two mutants, the test in Node kills one. */
async function inNodeAndBrowser(pageSettings) {
  const report = await gate(
    `resolve: { alias: { shop: import.meta.dirname + '/double.js' } },
    test: { projects: [
      { extends: true, test: { name: 'node', include: ['node.test.js'] } },
      { extends: true, test: { name: 'page', include: ['page.test.js'], ${BROWSER} }, ${pageSettings} },
    ] }`,
    {
      'double.js': 'export const double = (n) => n * 2;\n',
      'node.test.js':
        "import { double } from 'shop';\ntest('counts', () => expect(double(1)).toBeTypeOf('number'));",
      'page.test.js': "import { double } from 'shop';\ntest('doubles', () => expect(double(3)).toBe(6));",
    },
  );
  return entryOf(report, 'stryker').summary;
}

inBrowser('tries mutants in a browser, each with no storage of an earlier run', async () => {
  const report = await gate(`test: { ${BROWSER} }`, {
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

inBrowser('keeps reloads for the tests in Node, and asks the browser about what they leave', async () => {
  expect(await inNodeAndBrowser('')).toMatch(/^Results: 1 by reload, 1 by confirm\. Tests kill 2 of 2 /);
});

inBrowser('starts anew for each fault where Vite bundles the source for the browser', async () => {
  expect(await inNodeAndBrowser("optimizeDeps: { include: ['shop'] }")).toMatch(
    /^Results: 1 by reload, 1 by restart\. Tests kill 2 of 2 /,
  );
});
