import { unique, type Doubt, type Mutant } from '@codedecay/core';
import type { Outcome } from './fault';

/** What all suites together make of a fault. */
export type Decision = Pick<
  Mutant,
  | 'status'
  | 'doubt'
  | 'refusal'
  | 'killedBy'
  | 'ranBy'
  | 'testFiles'
  | 'confirmedIn'
  | 'doubtIn'
  | 'command'
  | 'step'
>;

interface Result {
  outcome: Outcome;
  project: string;
  isOwn: boolean;
  /** What runs these test files, or all, through the suite's own command. */
  commandFor?(files?: string[]): string;
}

export function isSettled({ status }: Decision): boolean {
  return status === 'killed' || status === 'timeout' || status === 'invalid';
}

function doubtOf(outcome: Outcome): Doubt | undefined {
  if (outcome.status === 'unloaded') return outcome.isBuilt ? 'build' : 'unloaded';
  return outcome.status === 'undecided' ? outcome.doubt : undefined;
}

export function decide(results: Result[]): Decision {
  const outcomes = results.map(({ outcome }) => outcome);
  const kill = outcomes.find((outcome) => outcome.status === 'killed');
  if (kill) {
    const testFiles = unique(kill.killers.flatMap(({ file }) => file ?? []));
    return {
      status: 'killed',
      killedBy: unique(kill.killers.map(({ name }) => name)),
      testFiles,
      step: kill.step,
    };
  }
  const settled = outcomes.find(({ status }) => status === 'timeout' || status === 'invalid');
  if (settled) return { status: settled.status === 'timeout' ? 'timeout' : 'invalid', step: settled.step };

  // The next run goes on only with what the budget has cut, whatever else is in doubt.
  const cut = outcomes.find((outcome) => outcome.status === 'undecided' && outcome.doubt === 'budget');
  if (cut) return { status: 'undecided', doubt: 'budget' };
  // Whether another project's tests run the line at all is for the judge to say, who has their coverage.
  for (const { outcome, isOwn } of results)
    if (outcome.status === 'undecided' && (isOwn || outcome.doubt === 'refused'))
      return { status: 'undecided', doubt: outcome.doubt, refusal: outcome.refusal };
  const projectsWhere = (...statuses: Outcome['status'][]) =>
    results.filter(({ outcome }) => statuses.includes(outcome.status)).map(({ project }) => project);
  const survivals = outcomes.filter((outcome) => outcome.status === 'survived');
  const ranBy = unique(survivals.flatMap(({ ranBy, files = [] }) => ranBy?.map(({ name }) => name) ?? files));
  const commands = results.flatMap(
    ({ outcome, commandFor }) => (outcome.status === 'survived' && commandFor?.(outcome.files)) || [],
  );
  const doubts = new Map<string, Doubt>();
  for (const { outcome, project } of results) {
    const doubt = doubtOf(outcome);
    if (doubt) doubts.set(project, doubt);
  }
  return {
    doubtIn: doubts.size > 0 ? Object.fromEntries(doubts) : undefined,
    ranBy: ranBy.length > 0 ? ranBy : undefined,
    command: commands.join(' && ') || undefined,
    step: survivals[0]?.step,
    status: survivals.length > 0 ? 'survived' : 'no-coverage',
    testFiles: unique(
      survivals.flatMap(({ ranBy, files = [] }) => ranBy?.flatMap(({ file }) => file ?? []) ?? files),
    ),
    confirmedIn: unique(projectsWhere('survived', 'no-coverage')).filter((one) => !doubts.has(one)),
  };
}
