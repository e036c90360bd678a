import { isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from '../adapter';
import { withoutProgram } from '../install';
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
  const found: Detection = {
    state: 'ready',
    reason: "Its Maven build declares PIT's plugin.",
    priority: 'medium',
    signals: [{ kind: 'tool-config', value: 'pit', source: plugin.source }],
  };
  const hasMaven = mavenProgram(folder) !== 'mvn' || isOnPath('mvn');
  return hasMaven ? found : withoutProgram(found, 'mvn is not on the PATH.', INSTALL_MAVEN);
}
