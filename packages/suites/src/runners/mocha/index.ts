import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { referencedFiles, shellCommand, type Folder } from '@codedecay/core';
import semver from 'semver';
import { placeInside } from '../../inside';
import { measuredByC8, prepareC8, readC8 } from '../c8';
import { isProgram, readFlags, type FlagTable } from '../flags';
import { readListedTests } from '../listed-tests';
import type { TestRunner } from '../test-runner';

const HOOK = 'mocha-hook.inside.cjs';

const FLAGS: FlagTable = {
  dropped: {
    switch: 'watch w passOnFailingTestSuite failZero',
    value: 'reporter R reporterOption reporterOptions O watchFiles watchIgnore',
  },
  kept: {
    value: `config package require r file ignore exclude extension spec grep g fgrep f timeout t slow s retries
      ui u jobs j global globals nodeOption n loader import`,
  },
};

export const mocha: TestRunner = {
  name: 'mocha',
  title: 'Mocha',
  ...measuredByC8,
  isolatesFiles: false,
  warmSteps: (_suite, folder) =>
    semver.satisfies(folder.installed('mocha') ?? '', '9 - 11') ? ['reload'] : [],

  recognize([program, ...words], folder) {
    if (!isProgram(program, 'mocha', '_mocha')) return undefined;
    const { args, valuesOf } = readFlags(words, FLAGS);
    const config = valuesOf('config').at(-1);
    const preloads = valuesOf('require', 'r', 'file').map(({ value }) => folder.relative(value));
    return {
      args,
      configFile: config && !config.isDynamic ? folder.relative(config.value) : undefined,
      options: { preloads: preloads.filter((file) => folder.workspace.isFile(file)) },
    };
  },
  findConfig(folder) {
    const config = findConfig(folder);
    // At the top of a monorepo, a config may only hold what the packages share.
    const namesTests = folder.has('test') || /\bspec["']?\s*:/.test((config && folder.read(config)) ?? '');
    return folder.isMonorepoRoot && !namesTests ? undefined : config;
  },

  packages: (suite, folder, coverage) => ['mocha', ...measuredByC8.packages(suite, folder, coverage)],
  inputs(suite, folder) {
    // Without a config of its own, Mocha takes the nearest one above.
    const inherited = suite.configFile ? [] : (findConfig(folder.workspace) ?? []);
    const named = [inherited, suite.options?.['preloads'] ?? []].flat();
    return [...measuredByC8.inputs(suite, folder), ...referencedFiles(folder.workspace, named)];
  },

  currentTestFile: () => 'process.codedecayTestFile',
  prepare(run, context) {
    placeInside(import.meta.dirname, HOOK, run.out);
    if (run.warm) placeInside(import.meta.dirname, 'mocha-warm.inside.cjs', run.out);
    return prepareC8(run, context);
  },

  command(run) {
    const ours = [
      '--reporter=spec',
      '--no-watch',
      `--require=${run.out}/${HOOK}`,
      ...(run.warm ? ['--no-parallel'] : []),
      ...(run.bails ? ['--bail'] : []),
    ];
    return ['mocha', ...run.suite.args, shellCommand([...run.args, ...ours])].join(' ');
  },

  async read(run, _result, context) {
    const path = join(run.out, 'tests.json');
    if (!existsSync(path)) return undefined;
    return { tests: await readListedTests(path, context.resolve), ...readC8(run, context) };
  },
};

function findConfig(folder: Folder): string | undefined {
  return (
    folder.find(/^\.mocharc\.([cm]?js|ya?ml|jsonc?)$/)[0] ??
    (folder.manifest['mocha'] ? 'package.json' : undefined)
  );
}
