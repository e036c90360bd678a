// What a reviewer should know about a change that no tool will tell.
import type { Check } from '@codedecay/core';
import type { History } from '../../change/test-edits';
import type { Workspace } from '../../workspace/workspace';
import { selectorsOf } from '../entries';
import type { Notice } from '../run-plan';
import { loosenedConfig } from './config';
import { widenedExclusions } from './exclusions';
import { ignoreComments } from './ignore-comments';
import { removedSuites } from './removed-suites';
import { unreplayable } from './unreplayable';

export function noticesOf(workspace: Workspace, checks: Check[], scope: History): Notice[] {
  return [
    ...configWarnings(workspace),
    ...ignoreComments(scope),
    ...widenedExclusions(scope),
    ...removedSuites(workspace, checks, scope),
    ...loosenedConfig(workspace, checks, scope),
    ...unreplayable(workspace, checks, scope),
  ];
}

function configWarnings(workspace: Workspace): Notice[] {
  const unmatched = selectorsOf(workspace)
    .filter(({ matches }) => !workspace.projects.some(matches))
    .map(({ text }) => ({
      file: workspace.file ?? '',
      line: workspace.lineOf(['projects', text]),
      message: `"${text}" under projects matches no project, so its settings do nothing.`,
    }));
  return [...workspace.warnings, ...unmatched].map(({ file, line, message }) => ({
    rule: 'config',
    file,
    line,
    message,
  }));
}
