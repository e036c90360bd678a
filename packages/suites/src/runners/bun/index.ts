import { existsSync, writeFileSync } from 'node:fs';
import { join, posix, relative, resolve } from 'node:path';
import { isOnPath, readText, readTextIfPresent, shellCommand, type PathResolver } from '@codedecay/core';
import { isProgram, readFlags, type FlagTable } from '../flags';
import { scriptInputs } from '../script-inputs';
import type { SuiteRun, TestRunner } from '../test-runner';
import { bunfigFor, ignoredByBunfig } from './bunfig';
import { mendRecord } from './lines';
import { readBunResults } from './results';

const BUNFIG = 'bunfig.toml';

const FLAGS: FlagTable = {
  subcommands: ['test'],
  dropped: {
    // With `bail`, Bun would end before it writes its coverage.
    switch:
      'watch hot coverage updateSnapshots u dots onlyFailures passWithNoTests changed updateTimings bail',
    value: 'config c coverageReporter coverageDir reporter reporterOutfile reporterJunitSuites shard',
  },
  kept: {
    switch: 'todo only concurrent randomize isolate parallel smol',
    value: 'preload require r envFile conditions define d tsconfigOverride cwd',
  },
  // A filter that is taken for a value still filters, whereas a value that is parted from its flag breaks the run.
  unknown: 'value',
};

export const bun: TestRunner = {
  name: 'bun',
  title: 'bun test',
  languages: ['javascript'],

  recognize([program, ...words], folder) {
    if (!isProgram(program, 'bun')) return undefined;
    const { flags, operands, subcommand, valuesOf } = readFlags(words, FLAGS);
    if (!subcommand) return undefined;
    const config = valuesOf('config', 'c').at(-1)?.value ?? folder.find(/^bunfig\.toml$/)[0];
    return {
      args: flags,
      configFile: config && folder.relative(config),
      options: { filters: operands.map(({ text }) => text) },
      problem: valuesOf('cwd').length > 0 ? 'it runs in another folder through --cwd' : undefined,
    };
  },
  findConfig: (folder) => (/^\[test[\].]/m.test(folder.read(BUNFIG) ?? '') ? BUNFIG : undefined),

  findProblem: (_suite, folder) =>
    folder.installed('bun') || isOnPath('bun')
      ? undefined
      : { reason: 'Bun is not on the PATH.', install: 'npm install --global bun' },
  versionCommand: (_suite, folder) => (folder.installed('bun') ? '' : 'bun --version'),
  packages: (_suite, folder) => (folder.installed('bun') ? ['bun'] : []),
  inputs: scriptInputs,

  prepare(run) {
    writeFileSync(join(run.out, BUNFIG), bunfigFor(run));
    // Bun prints less where it takes its reader for an agent, and we read what it prints.
    return { AGENT: '0' };
  },

  command({ suite, out, coverage, only, args }) {
    const ours = [
      '--reporter=junit',
      `--reporter-outfile=${out}/tests.xml`,
      ...(coverage ? ['--coverage', '--coverage-reporter=lcov', `--coverage-dir=${out}`] : []),
    ];
    // Without `./`, Bun takes a path for a part of any file's name.
    const files = only
      ? shellCommand(only.map((file) => `./${posix.relative(suite.cwd, file)}`))
      : (suite.options?.['filters'] ?? []);
    const start = shellCommand(['bun', `--config=${out}/${BUNFIG}`, 'test']);
    return [start, suite.args, shellCommand([...ours, ...args]), files].flat().join(' ');
  },

  handCommand: ({ args }) => ['bun test', ...args].join(' '),
  async read(run, { stderr }, context) {
    const path = join(run.out, 'tests.xml');
    const tests = await readBunResults(path, stderr, run.folder);
    if (tests.length === 0 && !/^Ran 0 tests/m.test(stderr)) return undefined;
    if (!run.coverage) return { tests, reports: [] };

    const isIgnored = ignoredByBunfig(run);
    const isExcluded = (file: string) => isIgnored(relative(run.folder.path(), file));
    const keeps: PathResolver = (file) => (isExcluded(file) ? undefined : context.resolve(file));
    return { tests, reports: [{ absolutePath: mendLcov(run, keeps), named: true }], isExcluded };
  },
};

function mendLcov({ out, folder }: SuiteRun, keeps: PathResolver): string {
  const [given, mended] = [join(out, 'lcov.info'), join(out, 'mended.info')];
  // Bun writes no report where the tests load no file but their own.
  const records = (existsSync(given) ? readText(given) : '').split(/^end_of_record$/m).flatMap((record) => {
    const name = /^SF:(.*)/m.exec(record)?.[1];
    const path = name && resolve(folder.path(), name);
    return path && keeps(path) ? mendRecord(record, path, readTextIfPresent(path) ?? '') : [];
  });
  writeFileSync(mended, records.join(''));
  return mended;
}
