// What a reviewer should know about a change that no tool will tell. None of it fails a run.
import {
  addedLines,
  CONFIG_FILES,
  groupBy,
  languageOf,
  listSome,
  parseConfig,
  severityRank,
  splitLines,
  UsageError,
  WORKSPACE_PROJECT,
} from '@codedecay/core';
import type { Check, Config, Thresholds } from '@codedecay/core';
import { configSchema } from '../config';
import { planChecks } from '../plan/checks';
import { keptBy } from '../plan/owners';
import type { Notice } from '../run/run-plan';
import type { Scope } from '../scope';
import type { Workspace } from '../workspace/workspace';
import { mayWeaken, textAtBase } from './edits';
import { REPLAY } from './plan';

const IGNORE_COMMENT =
  /(?:\/\/|\/\*|#|<!--).*?\b((?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)|Stryker disable|nosem(?:grep)?|pragma:? ?no ?cover|LCOV_EXCL_(?:LINE|START))\b/;

export function noticesOf(workspace: Workspace, checks: Check[], scope: Scope): Notice[] {
  return [
    ...ignoreComments(scope),
    ...loosenedConfig(workspace, checks, scope),
    ...unreplayable(workspace, checks, scope),
  ];
}

function ignoreComments({ files, textOf }: Scope): Notice[] {
  return files
    .filter(({ file, kind }) => kind === 'source' || (kind === 'other' && languageOf(file)))
    .flatMap((change) => {
      const lines = splitLines(textOf(change.file) ?? '');
      // A comment that only moved is not new.
      const removed = change.hunks.flatMap((hunk) => hunk.removed.map((text) => text.trim()));
      return addedLines(change).flatMap((line) => {
        const text = lines[line - 1]?.trim().slice(0, 2000) ?? '';
        const comment = IGNORE_COMMENT.exec(text)?.[1];
        if (!comment || (removed.includes(text) && removed.splice(removed.indexOf(text), 1))) return [];
        return [
          {
            rule: 'silenced',
            file: change.file,
            line,
            message: `This change adds the comment "${comment}", which hides code from the checks.`,
          },
        ];
      });
    });
}

function loosenedConfig(workspace: Workspace, checks: Check[], scope: Scope): Notice[] {
  const change = scope.files.find(
    ({ file, previous = file, status }) =>
      status !== 'added' && CONFIG_FILES.some((name) => name === previous),
  );
  if (!change) return [];
  try {
    const oldFile = change.previous ?? change.file;
    const old = parseConfig(textAtBase(oldFile, scope, workspace.root), oldFile, configSchema());
    const now = new Map(checks.map((check) => [check.id, check]));
    // Turning commands on or off changes every default command, and is judged by itself.
    const perCheck = planChecks({ ...workspace, config: { ...old.config, safety: workspace.config.safety } })
      .filter(({ kind }) => kind !== REPLAY && kind !== 'agent-process')
      .flatMap((was) => loosenedCheck(was, now.get(was.id)).map((how) => ({ how, project: was.project })));
    const grouped = [...groupBy(perCheck, ({ how }) => how)].map(
      ([how, same]) => `${how} (${listSome(same.map(({ project }) => project))})`,
    );
    return [...loosenedSettings(old.config, workspace.config), ...grouped].map((how) => ({
      rule: 'loosened-config',
      file: change.file,
      message: `This change loosens the CodeDecay config: ${how}.`,
    }));
  } catch (error) {
    // A config that did not load had no force to loosen.
    if (error instanceof UsageError) return [];
    throw error;
  }
}

function loosenedSettings(was: Config, is: Config): string[] {
  const lostRank = ({ gate }: Config) => ['off', 'warn', 'fail'].indexOf(gate.lost);
  const excluded = is.gate.exclude.filter((glob) => !was.gate.exclude.includes(glob));
  return [
    was.safety.allowCommands && !is.safety.allowCommands && 'commands are turned off',
    excluded.length > 0 && `gate.exclude gains ${excluded.join(', ')}`,
    was.gate.scope === 'all' && is.gate.scope !== 'all' && 'gate.scope goes from all to changed',
    was.gate.unmeasured === 'fail' &&
      is.gate.unmeasured !== 'fail' &&
      'gate.unmeasured goes from fail to warn',
    lostRank(is) < lostRank(was) && `gate.lost goes from ${was.gate.lost} to ${is.gate.lost}`,
    is.lock.minCoverage < was.lock.minCoverage &&
      `lock.minCoverage falls from ${was.lock.minCoverage} to ${is.lock.minCoverage}`,
    (is.lock.minScore ?? 0) < (was.lock.minScore ?? 0) &&
      `lock.minScore falls from ${was.lock.minScore} to ${is.lock.minScore ?? 'none'}`,
  ].filter((how) => typeof how === 'string');
}

function loosenedCheck({ kind, thresholds: was, command }: Check, check?: Check): string[] {
  if (!check) return [`${kind} is turned off`];
  const is = check.thresholds;
  const percent = ({ failOn, minPercent = 0 }: Thresholds) => (failOn === 'uncovered' ? 100 : minPercent);
  const score = ({ minScore = 100 }: Thresholds) => minScore;
  const severity = ({ failOnSeverity = 'high' }: Thresholds) => failOnSeverity;
  return [
    percent(is) < percent(was) &&
      `the coverage that is required falls from ${percent(was)}% to ${percent(is)}%`,
    score(is) < score(was) &&
      `the mutation score that is required falls from ${score(was)}% to ${score(is)}%`,
    severityRank(severity(is)) > severityRank(severity(was)) &&
      `${kind} fails from ${severity(is)} severity instead of ${severity(was)}`,
    is.advisory && !was.advisory && `${kind} becomes advisory`,
    check.command !== command && `${kind} runs another command`,
  ].filter((how) => typeof how === 'string');
}

function unreplayable({ root, config }: Workspace, checks: Check[], scope: Scope): Notice[] {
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
    return isOurs && !checksOf(project).some(({ kind }) => kind === REPLAY) && mayWeaken(change, scope, root);
  });
  return [...groupBy(unseen, ({ project }) => project)].map(([project, [first, ...more]]) => ({
    rule: 'not-replayed',
    file: first?.file ?? '',
    message: `This change edits or deletes tests of ${project}${more.length > 0 ? ` (also ${listSome(more.map(({ file }) => file))})` : ''}, and CodeDecay cannot replay them: it replays only a Jest or Vitest that its coverage check starts. Nothing shows whether they got weaker.`,
  }));
}
