// What a reviewer should know about a change that no tool will tell.
import type { Check } from '@codedecay/core';
import type { History } from '../../change/scope';
import type { AcceptedEntry } from '../../workspace/accepted';
import type { Workspace } from '../../workspace/workspace';
import { selectorsOf } from '../entries';
import type { Notice } from '../run-plan';
import { newlyAccepted } from './accepted';
import { configAtBase, loosenedConfig } from './config';
import { widenedExclusions } from './exclusions';
import { newlyGenerated } from './generated';
import { ignoreComments } from './ignore-comments';
import { removedSuites } from './removed-suites';
import { unreplayable } from './unreplayable';

const REFUSED = 'Under gate.loosened: fail, only someone who may override this check can merge that.';

export function noticesOf(
  workspace: Workspace,
  checks: Check[],
  scope: History,
  accepted: AcceptedEntry[],
): Notice[] {
  const former = configAtBase(workspace, scope);
  const loosenings = [
    ...ignoreComments(scope),
    ...widenedExclusions(scope),
    ...newlyGenerated(workspace.root, scope),
    ...(former ? loosenedConfig(workspace, checks, former) : []),
    ...newlyAccepted(accepted, scope),
  ];
  // Otherwise the change could switch this off together with the rest.
  const isRefused = (former ? former.config : workspace.config)?.gate.loosened === 'fail';
  return [
    ...configWarnings(workspace),
    ...loosenings.map((notice) =>
      isRefused ? { ...notice, failing: true, message: `${notice.message} ${REFUSED}` } : notice,
    ),
    ...removedSuites(workspace, checks, scope),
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
