import { installCommand, percent, text, textList, type Folder } from '@codedecay/core';
import * as z from 'zod';
import { defineAdapter, type Detection } from '../adapter';
import { detectTestRunner, onlyAggregates, testRunners } from '../test-runners/detect';
import { collectCoverage } from './collect';
import { detectOtherLanguage } from './other-languages';
import { planCoverage } from './plan';

export const coverage = defineAdapter({
  kind: 'coverage',
  name: 'Coverage',
  evidenceKind: 'coverage',
  capabilities: ['coverage', 'test-execution'],
  timeoutMs: 120_000,
  tool: {
    id: 'coverage',
    purpose: 'Shows which changed lines the tests run.',
    categories: ['coverage', 'test-quality'],
    install: ['c8'],
    defaultCommand: 'the test runner, with coverage on',
    evidence: 'The result of each test, and each line that no test runs.',
    docsUrl: 'https://istanbul.js.org/',
    license: 'BSD-3-Clause',
    mayUseNetwork: false,
  },
  settings: {
    reportPaths: textList.describe('Reports to read: files, folders or globs.'),
    fromTarget: text.describe('Read the coverage that this target writes, instead of running the tests.'),
    failOn: z.enum(['none', 'uncovered']).describe('With "uncovered", any uncovered line in scope fails.'),
    minPercent: percent.describe("The share of each project's lines in scope that tests must run."),
  },
  pathSettings: ['reportPaths'],
  starter: { settings: { minPercent: 80 } },
  detect: (folder) => detectScripted(folder) ?? detectOtherLanguage(folder),
  fits: (folder) => ownRunner(folder) !== undefined,
  plan: planCoverage,
  collect: collectCoverage,
});

function ownRunner(folder: Folder) {
  const setup = detectTestRunner(folder);
  return setup && !onlyAggregates(folder, setup) ? setup : undefined;
}

function detectScripted(folder: Folder): Detection | undefined {
  const setup = ownRunner(folder);
  if (!setup) {
    if (!folder.manifest.scripts['test']) return atRootOnly(folder);
    return {
      state: 'recommended',
      priority: 'medium',
      reason:
        'Its test script starts no runner that CodeDecay drives. Give coverage a command and reportPaths.',
      signals: [
        {
          kind: 'test-runner',
          value: /\bbun test\b/.test(folder.manifest.scripts['test']) ? 'bun-test' : 'configured-test-script',
          source: 'package.json#scripts.test',
        },
      ],
    };
  }
  const runner = testRunners[setup.runner];
  const missing = runner.packages(folder, setup).filter((name) => !folder.installed(name));
  const found = {
    priority: 'medium',
    signals: [{ kind: 'test-runner', value: runner.name, source: setup.source }],
  } satisfies Partial<Detection>;
  if (missing.length === 0)
    return { ...found, state: 'ready', reason: `Its tests run with ${runner.title}.` };
  return {
    ...found,
    state: 'needs-setup',
    reason: `Its tests run with ${runner.title}. Not installed: ${missing.join(', ')}.`,
    install: installCommand(folder.workspace, runner.installAs(folder, missing)),
  };
}

function atRootOnly(folder: Folder): Detection | undefined {
  const runner = ['jest', 'vitest'].find((name) => folder.workspace.dependencies.includes(name));
  if (!runner || folder.root === '.' || !(folder.has('package.json') || folder.has('tsconfig.json')))
    return undefined;
  const reason = `The workspace has ${runner}, but this project has no config or test script for it.`;
  return { state: 'recommended', priority: 'medium', reason };
}
