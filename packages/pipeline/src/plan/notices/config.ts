import { CONFIG_FILES, groupBy, listSome, parseConfig, severityRank, unlessRefused } from '@codedecay/core';
import type { Check, Config, Thresholds } from '@codedecay/core';
import type { History } from '../../change/scope';
import { configSchema } from '../../workspace/config';
import type { Workspace } from '../../workspace/workspace';
import { planChecks } from '../checks';
import { REPLAY } from '../replay';
import type { Notice } from '../run-plan';

/** The config that a change has edited. Without `config`, the base had none that loaded. */
export interface FormerConfig {
  /** The changed file. */
  file: string;
  config?: Config;
}

/** Nothing comes back where the change leaves the config alone. */
export function configAtBase(workspace: Workspace, scope: History): FormerConfig | undefined {
  const isConfig = (file?: string) => CONFIG_FILES.some((name) => name === file);
  const changes = scope.files.filter(({ file, previous }) => isConfig(file) || isConfig(previous));
  const change = changes.find(({ file }) => file === workspace.file) ?? changes[0];
  if (!change) return undefined;
  // A new file may take the place of one that stays.
  const oldFile = CONFIG_FILES.find((name) => {
    const own = changes.find(({ file, previous }) => name === file || name === previous);
    return own ? own.status !== 'added' && (own.previous ?? name) === name : workspace.folder.isFile(name);
  });
  const config = oldFile
    ? unlessRefused(() => parseConfig(scope.textAtBase(oldFile), oldFile, configSchema()).config)
    : undefined;
  return { file: change.file, config };
}

export function loosenedConfig(
  workspace: Workspace,
  checks: Check[],
  { file, config }: FormerConfig,
): Notice[] {
  if (!config) return [];
  const now = new Map(checks.map((check) => [check.id, check]));
  // Turning commands on or off changes every default command, and is judged by itself.
  const former = unlessRefused(() =>
    planChecks({ ...workspace, config: { ...config, safety: workspace.config.safety } }),
  );
  const perCheck = (former ?? [])
    .filter(({ kind }) => kind !== REPLAY && kind !== 'agent-process')
    .flatMap((was) => loosenedCheck(was, now.get(was.id)).map((how) => ({ how, project: was.project })));
  const grouped = [...groupBy(perCheck, ({ how }) => how)].map(
    ([how, same]) => `${how} (${listSome(same.map(({ project }) => project))})`,
  );
  return [...loosenedSettings(config, workspace.config), ...grouped].map((how) => ({
    rule: 'loosened-config',
    file,
    message: `This change loosens the CodeDecay config: ${how}.`,
  }));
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
    was.gate.undecided === 'fail' && is.gate.undecided !== 'fail' && 'gate.undecided goes from fail to warn',
    was.gate.credit === 'own' && is.gate.credit === 'any' && 'gate.credit goes from own to any',
    lostRank(is) < lostRank(was) && `gate.lost goes from ${was.gate.lost} to ${is.gate.lost}`,
    was.gate.loosened === 'fail' && is.gate.loosened !== 'fail' && 'gate.loosened goes from fail to warn',
    was.lock.unproven === 'block' && is.lock.unproven !== 'block' && 'lock.unproven goes from block to warn',
    is.lock.minCoverage < was.lock.minCoverage &&
      `lock.minCoverage falls from ${was.lock.minCoverage} to ${is.lock.minCoverage}`,
    (is.lock.minScore ?? 0) < (was.lock.minScore ?? 0) &&
      `lock.minScore falls from ${was.lock.minScore} to ${is.lock.minScore ?? 'none'}`,
  ].filter((how) => typeof how === 'string');
}

/** What the plans of the checks that plant faults say about how many they try. */
type Effort = { budgetMs?: number; skipArid?: boolean };

function loosenedCheck(
  { kind, thresholds: was, command, retries = 0, plan }: Check,
  check?: Check,
): string[] {
  if (!check) return [`${kind} is turned off`];
  const is = check.thresholds;
  const percent = ({ failOn, minPercent = 0 }: Thresholds) => (failOn === 'uncovered' ? 100 : minPercent);
  const score = ({ minScore = 100 }: Thresholds) => minScore;
  const severity = ({ failOnSeverity = 'high' }: Thresholds) => failOnSeverity;
  const [{ budgetMs = Infinity, skipArid }, now] = [plan, check.plan].map((one) => one ?? {}) as [
    Effort,
    Effort,
  ];
  return [
    (is.slack ?? 0) > (was.slack ?? 0) && `the slack of ${kind} grows from ${was.slack ?? 0} to ${is.slack}`,
    (check.retries ?? 0) > retries && `a failing suite gets more retries in ${kind}`,
    (now.budgetMs ?? Infinity) < budgetMs && `${kind} gets a smaller budget`,
    now.skipArid && !skipArid && `${kind} leaves out logging and the wording of errors`,
    percent(is) < percent(was) &&
      `the coverage that is required falls from ${percent(was)}% to ${percent(is)}%`,
    score(is) < score(was) &&
      `the mutation score that is required falls from ${score(was)}% to ${score(is)}%`,
    severityRank(severity(is)) > severityRank(severity(was)) &&
      `${kind} fails from ${severity(is)} severity instead of ${severity(was)}`,
    was.branches && !is.branches && 'arms that never ran no longer count as uncovered',
    was.failOn === 'undone' && is.failOn !== 'undone' && 'an edit that no test notices no longer fails',
    is.advisory && !was.advisory && `${kind} becomes advisory`,
    check.command !== command && `${kind} runs another command`,
  ].filter((how) => typeof how === 'string');
}
