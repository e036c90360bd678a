import { compare, ratio, succeeds } from '../measure.mjs';
import { range } from '../workspaces.mjs';

const ROOT = 'packages/rates';
const names = range(10).map((at) => `fee${at}`);
/** Six mutants in each function, of which one survives. */
const SOURCE = names
  .map((name) => `export function ${name}(n) {\n  if (n > 10) return 0;\n  return n + 1;\n}\n`)
  .join('');
const testsOf = (file) =>
  `import { expect, it } from 'vitest';\nimport * as rates from './${file}';\n${names.map((name) => `it('${name}', () => expect([rates.${name}(2), rates.${name}(99)]).toEqual([3, 0]));\n`).join('')}`;

/** Only our own process reports, and none that it starts. */
const OWN_MEMORY = `process.on('exit', () => require('fs').writeFileSync('memory.txt', String(process.resourceUsage().maxRSS / 1024)));`;

export function audit(open) {
  const sides = [40, 4].map((files) => {
    const sandbox = open().write({
      'own-memory.cjs': OWN_MEMORY,
      [`${ROOT}/package.json`]: { name: 'rates', scripts: { test: 'vitest run' } },
      '.codedecay/config.yml': {
        projects: { rates: { toolAdapters: { coverage: true, stryker: true } } },
        safety: { allowCommands: true },
      },
    });
    for (const at of range(files))
      sandbox.write({
        [`${ROOT}/rate${at}.js`]: SOURCE,
        [`${ROOT}/rate${at}.spec.js`]: testsOf(`rate${at}`),
      });
    return {
      sandbox: sandbox.commit(),
      command:
        'node --require ./own-memory.cjs node_modules/.bin/codedecay audit --project rates --runner none',
      before: () => sandbox.write({ '.codedecay/local': null }),
      answer: (run) => succeeds(run) && sandbox.report().audit.history[0].score,
    };
  });
  const [large, small] = compare(sides, { warmUp: false }).map((side, at) => ({
    ...side,
    memory: Number(sides[at].sandbox.read('memory.txt')),
  }));
  return [
    ratio('An audit of 2,400 mutants, beside 240: CPU time', large, small, 11, 'cpu'),
    ratio("Our own process's memory", large, small, 4, 'memory'),
  ];
}
