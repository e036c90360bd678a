import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CheckFailure, firstLine, readText, shellCommand, splitLines } from '@codedecay/core';
import type { SuiteContext } from '../../context';
import type { SuiteRun } from '../test-runner';
import type { Step } from './modules';

/** What Go compiles of a package on this platform, with these tags. Paths are absolute. */
export interface GoPackage {
  importPath: string;
  sources: string[];
  testFiles: string[];
}

const FORMAT =
  '{{.ImportPath}}|{{join .GoFiles "/"}}/{{join .CgoFiles "/"}}|{{join .TestGoFiles "/"}}/{{join .XTestGoFiles "/"}}|{{.Dir}}';

const listings = new Map<string, GoPackage[]>();

/** Takes the last listing where that is enough. A trial is over in a few times what `go list` takes. */
export async function listOnce(
  step: Step,
  run: SuiteRun,
  context: SuiteContext,
  isEnough: (known: GoPackage[]) => boolean,
): Promise<GoPackage[]> {
  const key = JSON.stringify([step.folder.path(), step.packages, run.suite, run.args]);
  const known = listings.get(key);
  if (known?.every(({ testFiles }) => testFiles.every(existsSync)) && isEnough(known)) return known;
  const listed = await listPackages(step, run, context);
  listings.set(key, listed);
  return listed;
}

export async function listPackages(
  { folder, packages }: Step,
  { suite, out, args }: SuiteRun,
  context: SuiteContext,
): Promise<GoPackage[]> {
  const stdoutFile = join(out, 'packages.txt');
  const tags = args.filter(
    (arg, at) => /^--?(tags|race)\b/.test(arg) || /^--?tags$/.test(args[at - 1] ?? ''),
  );
  const list = shellCommand(['go', 'list', '-e', '-find', '-f', FORMAT]);
  const flags = [
    ...[suite.options?.['build'] ?? []].flat(),
    ...(tags.length > 0 ? [shellCommand(tags)] : []),
  ];
  const { exitCode, stderr } = await context.run([...suite.launcher, list, ...flags, ...packages].join(' '), {
    cwd: folder.path(),
    env: suite.env,
    stdoutFile,
  });
  if (exitCode !== 0) {
    throw new CheckFailure(
      'no-evidence',
      `Go cannot list the packages in ${folder.root} (${firstLine(stderr)}). Mend that, so that "go list" runs there.`,
    );
  }
  return splitLines(readText(stdoutFile)).flatMap((line) => {
    const [, importPath, sources = '', tests = '', directory = ''] =
      /^(.*?)\|(.*?)\|(.*?)\|(.+)$/.exec(line) ?? [];
    const paths = (list: string) => list.split('/').flatMap((name) => (name ? join(directory, name) : []));
    return importPath ? { importPath, sources: paths(sources), testFiles: paths(tests) } : [];
  });
}
