import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { REPOSITORY } from '../../lab/manifest.mjs';
import { compare, ratio, succeeds } from '../measure.mjs';
import { range } from '../workspaces.mjs';

export const ROOT = 'packages/rates';
const RUNNERS = {
  'ts-jest': {
    command: 'jest',
    files: {
      'jest.config.js': "module.exports = { preset: 'ts-jest' };\n",
      'tsconfig.json': {
        compilerOptions: { strict: true, esModuleInterop: true, skipLibCheck: true, types: ['jest'] },
      },
    },
    head: '',
    // The example compiles with SWC, so these come from this repository.
    links: ['ts-jest', '@types/jest'],
  },
  Vitest: { command: 'vitest run', files: {}, head: "import { expect, it } from 'vitest';\n" },
};

/** Each function has ten mutants once it has its limit. */
const source = (limit) =>
  ['fee', 'duty']
    .map((name) => `export function ${name}(n: number) {\n${limit}  return n + 1;\n}\n`)
    .join('');
export const LIMIT = '  const over = n > 10;\n  if (over && n !== 50) return n * 2;\n';
const caseOf = (name, n, want) => `it('${name} of ${n}', () => expect(${name}(${n})).toBe(${want}));\n`;
export const casesOf = (n, want) => caseOf('fee', n, want) + caseOf('duty', n, want);

/** A project of `files` source files with a test file each, of which `edited` get a new limit. */
export function project(sandbox, runner, files, edited) {
  const { command, files: own, head, links = [] } = RUNNERS[runner];
  const write = (at, limit, more = '') =>
    sandbox.write({
      [`${ROOT}/src/rate${at}.ts`]: source(limit),
      [`${ROOT}/src/rate${at}.spec.ts`]: `${head}import { duty, fee } from './rate${at}';\n${casesOf(2, 3)}${more}`,
    });
  const toolAdapters = { coverage: { minPercent: 80 }, stryker: { minScore: 80 }, undo: true };
  sandbox.write({
    ...Object.fromEntries(Object.entries(own).map(([file, text]) => [`${ROOT}/${file}`, text])),
    [`${ROOT}/package.json`]: { name: 'rates', scripts: { test: command } },
    '.codedecay/config.yml': { projects: { rates: { toolAdapters } }, safety: { allowCommands: true } },
  });
  for (const name of links) {
    const path = sandbox.path(`${ROOT}/node_modules/${name}`);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(join(REPOSITORY, 'node_modules', name), path);
  }
  for (const at of range(files)) write(at, '');
  sandbox.commit();
  // The last file leaves its boundary untested, so there are survivors to confirm.
  for (const at of range(edited))
    write(at, LIMIT, casesOf(99, 198) + casesOf(50, 51) + (at < edited - 1 ? casesOf(10, 11) : ''));

  const plain = { sandbox, command: `cd ${ROOT} && ${command}`, answer: succeeds };
  const gate = {
    sandbox,
    command: 'codedecay execute --base main --project rates --runner none',
    before: () => sandbox.write({ '.codedecay/local': null }),
  };
  return { plain, gate, write };
}

function edited(sandbox, runner, files, count, target) {
  const { plain, gate } = project(sandbox, runner, files, count);
  const answer = (run) => succeeds(run) && sandbox.report().gaps.length === 2;
  const work = `${count} edited files of ${files} with ${runner}, beside the plain tests`;
  return ratio(work, ...compare([{ ...gate, answer }, plain], { warmUp: files < 100 }), target);
}

/** With `nx.json`, the command would ask Nx for the projects. */
export const withNoRunner = (sandbox) => sandbox.write({ 'nx.json': null });

export const verdict = (open) => [
  edited(withNoRunner(open()), 'ts-jest', 12, 3, 3.5),
  edited(withNoRunner(open()), 'Vitest', 12, 3, 3),
];

export const largeSuite = (open) => [edited(open(), 'Vitest', 150, 2, 1.6)];

export function weakened(open) {
  const sandbox = open();
  const { plain, gate, write } = project(sandbox, 'ts-jest', 12, 3);
  sandbox.commit();
  write(0, LIMIT, casesOf(99, 198) + casesOf(50, 51) + caseOf('duty', 10, 11));
  const answer = () => sandbox.report().findings.some(({ rule }) => rule === 'lost-assertion');
  return [ratio('One weakened test, beside the plain tests', ...compare([{ ...gate, answer }, plain]), 4)];
}
