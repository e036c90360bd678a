import { isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from '../adapter';
import { ADD_PLUGIN, declaredPlugin, mavenProgram } from './maven';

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
    : {
        ...found,
        state: 'needs-setup',
        reason: "Its build declares PIT's plugin, but mvn is not on the PATH.",
      };
}
