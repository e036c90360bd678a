import type { Folder, Suite } from '@codedecay/core';
import type { Detection, Signal } from '../adapter';
import { findInstallProblem, findSetup, type StrykerSetup } from './setup';

export function fitsStryker(folder: Folder, suites: Suite[]): boolean {
  return canDrive(findSetup(folder, suites));
}

export function detectStryker(folder: Folder, suites: Suite[]): Detection | undefined {
  const setup = findSetup(folder, suites);
  if (!setup.runner) return undefined;
  const asksForIt = folder.dependencies.some((name) => name.startsWith('@stryker-mutator/'));
  const source = setup.configFile ?? (asksForIt ? 'package.json' : undefined);
  const signals: Signal[] = source ? [{ kind: 'tool-config', value: 'stryker', source }] : [];
  const found = { priority: 'medium', signals } as const;
  const problem = findInstallProblem(folder, setup);

  if (!canDrive(setup)) {
    const reason = 'Stryker can run its whole test script once for each mutant.';
    return { ...found, state: 'recommended', reason, install: problem?.install };
  }
  if (!problem) {
    const how = setup.configFile ?? `its ${setup.runner} runner, and needs no config`;
    return { ...found, state: 'ready', reason: `Stryker mutates the changed lines with ${how}.` };
  }
  return source
    ? { ...found, state: 'needs-setup', ...problem }
    : {
        ...found,
        state: 'recommended',
        reason: `Mutation shows whether its tests notice a broken line. ${problem.reason}`,
        install: problem.install,
      };
}

function canDrive({ configFile, runner }: StrykerSetup): boolean {
  return configFile !== undefined || runner === 'jest' || runner === 'vitest';
}
