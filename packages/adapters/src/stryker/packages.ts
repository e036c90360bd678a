import semver from 'semver';

export const CORE = '@stryker-mutator/core';

export function pluginOf(runner: string): string {
  return `@stryker-mutator/${runner}-runner`;
}

/** Stryker 10 refuses to start on anything older than Node 22. */
export function suitsNode(strykerVersion: string, nodeVersion = process.version): boolean {
  return semver.major(nodeVersion) >= 22 || (semver.coerce(strykerVersion)?.major ?? 0) < 10;
}

/** The plugin needs Vitest 2. Before 10.1 it names the tests of Vitest 5 wrongly, and so runs none of them. */
export function suitsVitest(vitestVersion = '4', pluginVersion = '10.1.0'): boolean {
  const [major, plugin] = [parseInt(vitestVersion), semver.coerce(pluginVersion) ?? '0.0.0'];
  return major >= 2 && (major < 5 || semver.gte(plugin, '10.1.0'));
}

/** Packages as arguments to an installer. A plugin must have exactly the version of Stryker's core. */
export function installAs(
  packages: string[],
  installedCore?: string,
  nodeVersion = process.version,
): string[] {
  const newest = suitsNode('10', nodeVersion) ? '10' : '9';
  const version = installedCore && suitsNode(installedCore, nodeVersion) ? installedCore : newest;
  return packages.map((name) => (name.startsWith('@stryker-mutator/') ? `${name}@${version}` : name));
}
