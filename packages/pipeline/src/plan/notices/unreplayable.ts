import { groupBy, listSome, WORKSPACE_PROJECT, type Check } from '@codedecay/core';
import type { Scope } from '../../change/scope';
import { mayWeaken } from '../../change/test-edits';
import type { Workspace } from '../../workspace/workspace';
import { keptBy } from '../owners';
import { REPLAY } from '../replay';
import type { Notice } from '../run-plan';

export function unreplayable({ config }: Workspace, checks: Check[], scope: Scope): Notice[] {
  if (config.gate.lost === 'off' || !config.safety.allowCommands) return [];
  const edited = scope.files.filter(
    ({ file, previous = file, status }) => status !== 'added' && scope.kindOf(previous) === 'test',
  );
  const checksOf = keptBy(checks, ({ project }) => project);
  const unseen = edited.filter((change) => {
    const project = scope.projectOf(change.previous ?? change.file);
    // The tests of a project that is deleted whole now belong to none, and are no loss.
    const isOurs =
      project !== WORKSPACE_PROJECT ||
      checksOf(project).some(({ runsTests, kind }) => runsTests || kind === 'coverage');
    return isOurs && !checksOf(project).some(({ kind }) => kind === REPLAY) && mayWeaken(change, scope);
  });
  return [...groupBy(unseen, ({ project }) => project)].map(([project, [first, ...more]]) => ({
    rule: 'not-replayed',
    file: first?.file ?? '',
    message: `This change edits or deletes tests of ${project}${more.length > 0 ? ` (also ${listSome(more.map(({ file }) => file))})` : ''}, and CodeDecay cannot replay them: it replays only the suites that its coverage check starts. Nothing shows whether they got weaker.`,
  }));
}
