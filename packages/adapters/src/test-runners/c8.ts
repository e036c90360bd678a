import { join } from 'node:path';
import { readJsonIfValid, shellCommand } from '@codedecay/core';
import type { RunnerResults, SuiteRun } from './test-runner';

/** What goes in front of a command so that V8's coverage of all its processes is reported. */
export function c8Prefix({ out, coverage }: SuiteRun): string[] {
  if (!coverage) return [];
  const flags = ['--reporter=json', `--reports-dir=${out}/coverage`, `--temp-directory=${out}/v8`];
  return [shellCommand(['c8', '--all', ...flags, '--check-coverage=false'])];
}

export function readC8({ out }: SuiteRun): Omit<RunnerResults, 'tests'> {
  const absolutePath = join(out, 'coverage', 'coverage-final.json');
  // With `--all`, c8 lists every file that its settings include.
  const listed = readJsonIfValid<object>(absolutePath) ?? {};
  return { reports: [{ absolutePath, named: true }], isExcluded: (path) => !(path in listed) };
}
