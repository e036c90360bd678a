import { isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from '../adapter';
import { withInstallHint } from '../install';
import { ADD_PLUGIN, declaredPlugin, mavenProgram } from './maven';

export const INSTALL_MAVEN = {
  brew: 'brew install maven',
  'apt-get': 'apt-get install maven',
  dnf: 'dnf install maven',
  scoop: 'scoop install maven',
  manual: 'https://maven.apache.org/install.html',
};

export function detectPit(folder: Folder): Detection | undefined {
  if (!folder.has('pom.xml') || !folder.has('src')) return undefined;
  const plugin = declaredPlugin(folder);
  if (!plugin) {
    return folder.has('src/test')
      ? {
          state: 'recommended',
          priority: 'medium',
          reason: `It is a Maven project with tests. ${ADD_PLUGIN}`,
        }
      : undefined;
  }
  const found = {
    priority: 'medium',
    signals: [{ kind: 'tool-config', value: 'pit', source: plugin.source }],
  } satisfies Partial<Detection>;
  return mavenProgram(folder) !== 'mvn' || isOnPath('mvn')
    ? { ...found, state: 'ready', reason: "Its Maven build declares PIT's plugin." }
    : withInstallHint<Detection>(
        {
          ...found,
          state: 'needs-setup',
          reason: "Its build declares PIT's plugin, but mvn is not on the PATH.",
        },
        INSTALL_MAVEN,
      );
}
