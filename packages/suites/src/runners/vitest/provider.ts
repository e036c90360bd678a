import { ancestorsOf, referencedFiles, type Folder, type Suite } from '@codedecay/core';
import { findVitestConfig } from './arguments';

const packageOf = (provider: string) => `@vitest/coverage-${provider}`;

/**
 * The provider's package that the suite is likely to need. A config cannot be executed while the graph
 * is built, so this only says what to install: in the run, Vitest's resolved config decides.
 */
export function providerPackage(suite: Suite, folder: Folder): string {
  const installed = ['v8', 'istanbul'].filter((provider) => folder.installed(packageOf(provider)));
  const { workspace } = folder;
  const provider =
    suite.options?.['provider'] ??
    namedIn(workspace, suite.configFile) ??
    installed[0] ??
    namedIn(workspace, findVitestConfig(workspace));
  return packageOf(provider === 'istanbul' ? provider : 'v8');
}

/**
 * Vitest defaults to V8, which a workspace that has chosen Istanbul somewhere else does not install. And
 * `provider: undefined` replaces that default, so that nothing would be measured.
 */
export function providerFlags(suite: Suite, folder: Folder): string[] {
  const hasOnlyIstanbul = !folder.installed(packageOf('v8')) && folder.installed(packageOf('istanbul'));
  const isUnset = namedIn(folder.workspace, suite.configFile, '(undefined)');
  const provider = hasOnlyIstanbul ? 'istanbul' : isUnset && 'v8';
  return provider && !suite.options?.['provider'] ? [`--coverage.provider=${provider}`] : [];
}

/** A manifest holds one version of a provider, so a Vitest other than the top's gets its own, where it is declared. */
export function installIn(folder: Folder): Folder {
  const { workspace } = folder;
  if (folder.installed('vitest') === workspace.installed('vitest')) return workspace;
  const around = [folder.root, ...ancestorsOf(folder.root)].map((root) => folder.at(root));
  return around.find(({ dependencies }) => dependencies.includes('vitest')) ?? workspace;
}

/** The provider of another Vitest can be found from here too, and does not work with this one. */
export function isInstalled(name: string, folder: Folder): boolean {
  const [found, own] = [name, 'vitest'].map((one) => folder.installed(one)?.split('.')[0]);
  return found !== undefined && (found === own || installIn(folder).root === '.');
}

function namedIn(workspace: Folder, configFile?: string, value = `['"](istanbul|v8)`): string | undefined {
  const setting = new RegExp(`^(?:(?!//).)*?\\bprovider\\s*:\\s*${value}`, 'm');
  return referencedFiles(workspace, configFile ? [configFile] : [])
    .map((file) => setting.exec(workspace.read(file) ?? '')?.[1])
    .find(Boolean);
}
