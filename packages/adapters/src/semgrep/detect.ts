import { posix } from 'node:path';
import { isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from '../adapter';
import { findRules } from './rules';

export const INSTALL = 'pipx install semgrep';

export function detectSemgrep(folder: Folder): Detection | undefined {
  const rules = findRules(folder);
  const install = isOnPath('semgrep') ? undefined : INSTALL;
  if (rules.length === 0) {
    if (!folder.has('package.json') && !folder.workspace.has('package.json')) return undefined;
    return {
      state: 'recommended',
      priority: 'high',
      reason: 'Semgrep would check each change against rules of your own. Write them in .semgrep.yml.',
      install,
      settings: folder.root === '.' ? { config: '.semgrep.yml' } : undefined,
    };
  }
  return {
    state: install ? 'needs-setup' : 'ready',
    priority: 'high',
    reason: `Its rules are in ${rules.join(' and ')}.${install ? ' semgrep is not on the PATH.' : ''}`,
    install,
    signals: rules.map((path) => ({
      kind: 'tool-config',
      value: 'semgrep',
      source: posix.relative(folder.root, path),
    })),
  };
}
