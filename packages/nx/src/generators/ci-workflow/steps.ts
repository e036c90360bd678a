import { execPrefix, type Folder, type PackageManager } from '@codedecay/core';
import { LATEST_FOLDER } from '@codedecay/pipeline';
import type { TargetNamer } from '../../plugin/options';

interface Choices {
  manager: PackageManager;
  nameOf: TargetNamer;
  branch: string;
  shards: number;
  agents: boolean;
}

export const SHARDS_FOLDER = '.codedecay/local/shards';
export const CACHE_PATHS = ['.nx/cache', '.nx/workspace-data'];
export const NX_VARIABLES = {
  NX_CACHE_DIRECTORY: '.nx/cache',
  NX_WORKSPACE_DATA_DIRECTORY: '.nx/workspace-data',
};

/** The shell commands of a workflow, which are the same on every CI host. They read the base from `NX_BASE`. */
export function stepsFor(workspace: Folder, choices: Choices) {
  const { manager, nameOf, agents, shards } = choices;
  const exec = execPrefix(workspace).join(' ');
  const installs = {
    npm: ['npm ci'],
    pnpm: [
      workspace.manifest.packageManager ? 'corepack enable' : 'npm install --global pnpm@10',
      'pnpm install --frozen-lockfile',
    ],
    yarn: [
      'corepack enable',
      `yarn install ${workspace.has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`,
    ],
    bun: ['npm install --global bun', 'bun install --frozen-lockfile'],
  };

  /** On the default branch every project runs, so that the LCOV and SARIF sent to other services are whole. */
  function check(everything: boolean, shard: string): string {
    if (shards > 1)
      return `${exec} codedecay execute --base "$NX_BASE"${everything ? ' --all' : ''} --shard "${shard}/${shards}" --output .codedecay/local/shard.md`;
    const nx = `${exec} nx ${everything ? 'run-many' : 'affected'}`;
    if (!agents) return `${nx} -t ${nameOf('execute')}`;
    return [
      'status=0',
      `NX_CODEDECAY_DISTRIBUTED=true ${exec} nx-cloud start-ci-run --distribute-on="3 linux-medium-js" --stop-agents-after=${nameOf('collect')}`,
      `NX_CODEDECAY_DISTRIBUTED=true ${nx} -t ${nameOf('collect')} || status=$?`,
      `${nx} -t ${nameOf('execute')} --no-agents`,
      'exit $status',
    ].join('\n');
  }

  return {
    ...choices,
    node: process.versions.node.split('.')[0] ?? '',
    install: installs[manager],
    check,
    merge: `${exec} codedecay report ${SHARDS_FOLDER}/*`,
    report: LATEST_FOLDER,
    /** A first push, or a forced one, names a previous commit that the clone does not have. */
    baseOf: (previous: string) =>
      `git rev-parse --quiet --verify "${previous}^{commit}" || git rev-parse --quiet --verify HEAD~1 || git rev-parse HEAD`,
  };
}

export type Steps = ReturnType<typeof stepsFor>;
