import type { Folder, Suite } from '@codedecay/core';
import type { Detection, Signal } from '../adapter';
import { findInstallProblem, findSetup, missingPackages, runsScripts, whyNotInProcess } from './setup';

/** Before `coverage.runners`, a top-level entry reached only what Stryker runs by itself. */
export function fitsStryker(
  folder: Folder,
  suites: Suite[],
  _settings: unknown,
  isCurrent: boolean,
): boolean {
  const { configFile, runner } = findSetup(folder, suites);
  return (
    configFile !== undefined ||
    runner === 'jest' ||
    runner === 'vitest' ||
    (isCurrent && suites.some(runsScripts))
  );
}

export function detectStryker(folder: Folder, suites: Suite[]): Detection | undefined {
  const setup = findSetup(folder, suites);
  const canTry = suites.some(runsScripts);
  if (!setup.runner && !canTry) return undefined;
  const asksForIt = folder.dependencies.some((name) => name.startsWith('@stryker-mutator/'));
  const source = setup.configFile ?? (asksForIt ? 'package.json' : undefined);
  const signals: Signal[] = source ? [{ kind: 'tool-config', value: 'stryker', source }] : [];
  const found = { priority: 'medium', signals } as const;
  const problem = findInstallProblem(folder, setup, canTry);

  if (!canTry && !setup.configFile) {
    const reason = 'Stryker can run its whole test script once for each mutant.';
    return { ...found, state: 'recommended', reason, install: problem?.install };
  }
  const remedy = { packages: missingPackages(folder, setup) };
  if (!problem) {
    const detour = canTry && whyNotInProcess(folder, setup);
    const how = setup.configFile ?? `its ${setup.runner} runner, and needs no config`;
    const reason = detour
      ? `Stryker's mutants are tried through the suite's own command, since ${detour}.`
      : `Stryker mutates the changed lines with ${how}.`;
    return { ...found, state: 'ready', reason, remedy };
  }
  return source
    ? { ...found, state: 'needs-setup', ...problem, remedy }
    : {
        ...found,
        state: 'recommended',
        reason: `Mutation shows whether its tests notice a broken line. ${problem.reason}`,
        install: problem.install,
        remedy,
      };
}
