import { posix } from 'node:path';
import type { Folder } from '@codedecay/core';
import type { Detection } from '../adapter';
import { findRules } from './rules';

export function detectSemgrep(folder: Folder): Detection | undefined {
  const rules = findRules(folder);
  if (rules.length === 0) {
    if (!folder.has('package.json') && !folder.workspace.has('package.json')) return undefined;
    return {
      state: 'recommended',
      priority: 'high',
      reason: 'Semgrep would check each change against rules of your own. Write them in .semgrep.yml.',
      settings: folder.root === '.' ? { config: '.semgrep.yml' } : undefined,
    };
  }
  return {
    state: 'ready',
    priority: 'high',
    reason: `Its rules are in ${rules.join(' and ')}.`,
    signals: rules.map((path) => ({
      kind: 'tool-config',
      value: 'semgrep',
      source: posix.relative(folder.root, path),
    })),
  };
}
