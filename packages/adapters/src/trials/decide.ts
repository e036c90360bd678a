import { unique, type Mutant } from '@codedecay/core';
import type { Outcome } from './fault';

/** What all suites together make of a fault. */
export type Decision = Pick<Mutant, 'status' | 'doubt' | 'killedBy' | 'testFiles' | 'confirmedIn'>;

interface Result {
  outcome: Outcome;
  project: string;
  isOwn: boolean;
}

export function isSettled({ status }: Decision): boolean {
  return status === 'killed' || status === 'timeout' || status === 'invalid';
}

export function decide(results: Result[]): Decision {
  const outcomes = results.map(({ outcome }) => outcome);
  const kill = outcomes.find((outcome) => outcome.status === 'killed');
  if (kill) {
    const testFiles = unique(kill.killers.flatMap(({ file }) => file ?? []));
    return { status: 'killed', killedBy: unique(kill.killers.map(({ name }) => name)), testFiles };
  }
  const settled = outcomes.find(({ status }) => status === 'timeout' || status === 'invalid');
  if (settled) return { status: settled.status === 'timeout' ? 'timeout' : 'invalid' };

  // The next run goes on only with what the budget has cut, whatever else is in doubt.
  const cut = outcomes.find((outcome) => outcome.status === 'undecided' && outcome.doubt === 'budget');
  if (cut) return { status: 'undecided', doubt: 'budget' };
  // Whether another project's tests run the line at all is for the judge to say, who has their coverage.
  for (const { outcome, isOwn } of results) if (outcome.status === 'undecided' && isOwn) return outcome;
  const projectsWhere = (...statuses: Outcome['status'][]) =>
    results.filter(({ outcome }) => statuses.includes(outcome.status)).map(({ project }) => project);
  const doubtful = projectsWhere('undecided');
  const survivals = outcomes.filter((outcome) => outcome.status === 'survived');
  return {
    status: survivals.length > 0 ? 'survived' : 'no-coverage',
    testFiles: unique(survivals.flatMap(({ files = [] }) => files)),
    confirmedIn: unique(projectsWhere('survived', 'no-coverage')).filter((one) => !doubtful.includes(one)),
  };
}
