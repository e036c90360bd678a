import { keyOfSuites, shownCommands } from '@codedecay/suites';
import { defineAdapter } from '../adapter';
import { MUTATION_SETTINGS } from '../mutants';
import { collectMutation } from './collect';
import { isMutable, listFaults, type MutationPlan } from './list';

export const mutation = defineAdapter({
  kind: 'mutation',
  name: 'Mutation',
  purpose: 'Breaks the changed lines of Python and Go on purpose, to see whether a test notices.',
  evidenceKind: 'mutation',
  capabilities: ['mutation-testing', 'test-execution'],
  timeoutMs: 1_800_000,
  settings: MUTATION_SETTINGS,
  starter: { settings: { minScore: 80 } },
  plantsFaults: true,
  detect: (_folder, suites) =>
    suites.some(isMutable)
      ? {
          state: 'ready',
          priority: 'medium',
          reason: "CodeDecay tries its own mutants on the project's tests. There is nothing to install.",
        }
      : undefined,
  fits: (_folder, suites) => suites.some(isMutable),
  plan({ folder, suites: all, settings: { budgetMs, skipArid = true } }) {
    const suites = all.filter(isMutable);
    return {
      command: shownCommands(suites, folder),
      onlyReads: suites.length === 0,
      plan: { skipArid, budgetMs } as MutationPlan,
      ...{ cache: true, runsTests: true, focused: true, suites },
      ...keyOfSuites(suites, folder),
    };
  },
  collect: collectMutation,
  faultsIn: async (context, targets) =>
    (await listFaults(context, targets)).filter(({ mutant }) => !mutant.leftOut),
});
