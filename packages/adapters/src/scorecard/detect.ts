import { isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from '../adapter';

export const INSTALL = 'brew install scorecard';

const CI_FILES = [
  '.github/workflows',
  '.gitlab-ci.yml',
  '.circleci',
  'azure-pipelines.yml',
  'bitbucket-pipelines.yml',
];

/** Never `ready`, so that `init` leaves it off: it judges the repository, which is for its owners to ask. */
export function detectScorecard(folder: Folder): Detection | undefined {
  const ci = CI_FILES.find((path) => folder.has(path));
  if (!ci) return undefined;
  return {
    state: 'recommended',
    priority: 'low',
    reason: `Scorecard would check ${ci} and the repository's other supply-chain practices. Its default checks do not use the network.`,
    install: isOnPath('scorecard') ? undefined : INSTALL,
  };
}
