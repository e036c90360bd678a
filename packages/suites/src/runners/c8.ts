import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { literalWord, readJsonIfValid, shellCommand } from '@codedecay/core';
import type { SuiteContext } from '../context';
import { placeInside } from '../inside';
import { readFlags } from './flags';
import { traceToSources, type MappedScript } from './mapped-scripts';
import { readAnswer, writeRequest } from './request';
import { scriptInputs } from './script-inputs';
import type { RunnerResults, SuiteRun, TestRunner } from './test-runner';

const REPORT = 'c8-report.inside.cjs';
const SETTINGS = /^(\.c8rc(\.json)?|\.nycrc.*|nyc\.config\.[cm]?js)$/;

/** What all runners have in common that have no coverage of their own. */
export const measuredByC8 = {
  languages: ['javascript'],
  isTraced: true,
  packages: (_suite, _folder, coverage) => (coverage ? ['c8'] : []),
  installAs: (name) => (name === 'c8' ? 'c8@12' : name),
  inputs: (suite, folder) => [...scriptInputs(suite, folder), ...folder.workspace.find(SETTINGS)],
  prefix: c8Prefix,
} satisfies Partial<TestRunner>;

/** What goes in front of a command so that V8's coverage of all its processes is reported. */
function c8Prefix({ out, coverage }: SuiteRun): string[] {
  if (!coverage) return [];
  const places = [`--reporter=${out}/${REPORT}`, `--reports-dir=${out}`, `--temp-directory=${out}/v8`];
  // Our reporter chooses the files, so c8 is spared converting any for it.
  const idle = ['--include=none', '--all=false', '--check-coverage=false', '--100=false'];
  return [shellCommand(['c8', ...places, ...idle])];
}

export function prepareC8(run: SuiteRun, context: SuiteContext): NodeJS.ProcessEnv {
  writeRequest(run, context);
  placeInside(import.meta.dirname, REPORT, run.out);
  writeFileSync(join(run.out, 'measurer.json'), JSON.stringify(measurerOf(run)));
  return nycPreloads(run);
}

/** nyc also loads modules such as `ts-node/register`, without which the tests would not start. */
function nycPreloads(run: SuiteRun): NodeJS.ProcessEnv {
  const { folder, suite } = run;
  const [program = '', ...flags] = measurerOf(run);
  if (!/nyc(\.js)?$/.test(program)) return {};
  const { valuesOf } = readFlags(flags.map(literalWord), { dropped: { value: 'require i' } });
  const settings = folder.json('.nycrc') ?? folder.json('.nycrc.json') ?? folder.manifest['nyc'];
  const modules = [
    ...[(settings as { require?: string | string[] } | undefined)?.require ?? []].flat(),
    ...valuesOf('require', 'i').map(({ value }) => value),
  ].map((name) => (folder.isFile(name) || folder.isFile(`${name}.js`) ? folder.path(name) : name));
  if (modules.length === 0) return {};
  const own = suite.env['NODE_OPTIONS'] ?? process.env['NODE_OPTIONS'] ?? '';
  return { NODE_OPTIONS: [own, ...modules.map((name) => `--require ${JSON.stringify(name)}`)].join(' ') };
}

export function readC8({ out, coverage }: SuiteRun, context: SuiteContext): Omit<RunnerResults, 'tests'> {
  const [plain, mapped] = [join(out, 'coverage-final.json'), join(out, 'mapped-coverage.json')];
  const scripts = readJsonIfValid<MappedScript[]>(join(out, 'mapped-scripts.json')) ?? [];
  const answer = readAnswer(out);
  const isMeasured = (path: string) =>
    context.resolve(path) !== undefined && (coverage === 'wide' || !answer.isExcluded?.(path));
  writeFileSync(mapped, JSON.stringify(traceToSources(scripts, isMeasured)));
  const reports = scripts.length > 0 ? [plain, mapped] : [plain];
  return { reports: reports.map((absolutePath) => ({ absolutePath, named: true })), ...answer };
}

/** The user's own `c8` or `nyc`, with its flags. */
function measurerOf({ suite }: SuiteRun): string[] {
  return [suite.options?.['measurer'] ?? []].flat();
}
