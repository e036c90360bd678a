import { execPrefix, LOCAL_FOLDER, packageManagerOf, VERSION, type Folder } from '@codedecay/core';
import { MEMORY_FOLDER } from '@codedecay/trials';
import { LATEST_FOLDER } from '../../run/archive';

export interface Choices {
  branch: string;
  /** The workspace's path in its repository, with a closing slash. */
  prefix?: string;
  shards: number;
  /** Where the checks run as Nx targets: their names, and whether Nx Agents collect. */
  nx?: { nameOf(target: 'execute' | 'collect'): string; agents: boolean };
}

export const SHARDS_FOLDER = `${LOCAL_FOLDER}/shards`;
export const LAST_AUDIT = `${LOCAL_FOLDER}/last-audit`;
/** The first line of our comment, by which the next push finds it. */
export const MARKER = '<!-- codedecay -->';

const NX_DATA = '.nx/workspace-data';
const NX_CACHE = {
  paths: ['.nx/cache', NX_DATA],
  variables: { NX_CACHE_DIRECTORY: '.nx/cache', NX_WORKSPACE_DATA_DIRECTORY: NX_DATA },
};
/** Each run saves what it restored, and Turborepo evicts nothing unless it is told to. */
const TURBO_CACHE = {
  paths: ['.turbo/cache'],
  variables: { TURBO_CACHE_MAX_AGE: '7d', TURBO_CACHE_MAX_SIZE: '1GB' },
};
const LAST_NODE_WITH_COREPACK = 24;

/** Nx names the index of its cache after the machine, and would not find the one that another has saved. */
const ADOPT_NX_CACHE = `machine="$(cat /var/lib/dbus/machine-id /etc/machine-id 2>/dev/null | head -n 1 || true)"
for file in ${NX_DATA}/*.db*; do
  name="\${file##*/}"
  adopted="${NX_DATA}/\${machine:-machine}\${name#"\${name%%[-.]*}"}"
  if [ -e "$file" ] && [ "$file" != "$adopted" ]; then mv "$file" "$adopted"; fi
done`;

/**
 * The shell commands of a workflow, which are the same on every CI host. They run in the workspace, and read
 * the base from `NX_BASE`. The paths of what the host keeps start at the repository's top.
 */
export function stepsFor(workspace: Folder, choices: Choices, node = process.versions.node) {
  const { nx, shards, prefix = '' } = choices;
  const major = Number(node.split('.')[0]);
  const isInstalled = ['@codedecay/nx', '@codedecay/cli'].some((name) =>
    workspace.dependencies.includes(name),
  );
  const exec = execPrefix(workspace).join(' ');
  const codedecay = isInstalled ? `${exec} codedecay` : 'codedecay';
  const hasNx = workspace.has('nx.json');
  const hasTurbo = workspace.find(/^turbo\.jsonc?$/).length > 0;
  const cache = hasNx ? NX_CACHE : hasTurbo ? TURBO_CACHE : { paths: [], variables: {} };

  /** On the default branch every project runs, so that the coverage sent to other services is whole. */
  function check(everything: boolean, shard: string): string {
    if (shards > 1 || !nx) {
      const share = shards > 1 ? ` --shard "${shard}/${shards}"` : '';
      return `${codedecay} execute --base "$NX_BASE"${everything ? ' --all' : ''}${share} --output ${LOCAL_FOLDER}/summary.md`;
    }
    const run = `${exec} nx ${everything ? 'run-many' : 'affected'}`;
    if (!nx.agents) return `${run} -t ${nx.nameOf('execute')}`;
    return [
      'status=0',
      `NX_CODEDECAY_DISTRIBUTED=true ${exec} nx-cloud start-ci-run --distribute-on="3 linux-medium-js" --stop-agents-after=${nx.nameOf('collect')}`,
      `NX_CODEDECAY_DISTRIBUTED=true ${run} -t ${nx.nameOf('collect')} || status=$?`,
      `${run} -t ${nx.nameOf('execute')} --no-agents`,
      'exit $status',
    ].join('\n');
  }

  return {
    ...choices,
    prefix,
    node: String(major),
    install: [
      ...(workspace.has('package.json') ? installs(workspace, major) : []),
      ...(isInstalled ? [] : [`npm install --global "\${CODEDECAY_PACKAGE:-@codedecay/cli@${VERSION}}"`]),
    ],
    isInstalled,
    variables: cache.variables,
    cachePaths: [...cache.paths, MEMORY_FOLDER].map((path) => prefix + path),
    adoptCache: hasNx ? ADOPT_NX_CACHE : undefined,
    check,
    /** It carries on the audit in `LAST_AUDIT`, if there is one. */
    audit: (shard: string) =>
      `[ ! -f ${LAST_AUDIT}/report.json ] || against="--against=${LAST_AUDIT}"\n${codedecay} audit \${against:+"$against"}${shards > 1 ? ` --shard "${shard}/${shards}"` : ''} --output ${LOCAL_FOLDER}/summary.md`,
    merge: `${codedecay} report ${SHARDS_FOLDER}/*`,
    report: prefix + LATEST_FOLDER,
    /** A first push, or a forced one, names a previous commit that the clone does not have. */
    baseOf: (previous: string) =>
      `git rev-parse --quiet --verify "${previous}^{commit}" || git rev-parse --quiet --verify HEAD~1 || git rev-parse HEAD`,
  };
}

function installs(workspace: Folder, node: number): string[] {
  // Node's images still hold a Yarn, which Corepack has to replace.
  const corepack = [
    ...(node > LAST_NODE_WITH_COREPACK ? ['npm install --global --force corepack'] : []),
    'corepack enable',
  ];
  return {
    npm: [
      workspace.has('package-lock.json') || workspace.has('npm-shrinkwrap.json') ? 'npm ci' : 'npm install',
    ],
    pnpm: [
      ...(workspace.manifest.packageManager ? corepack : ['npm install --global pnpm@10']),
      'pnpm install --frozen-lockfile',
    ],
    yarn: [...corepack, `yarn install ${workspace.has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`],
    bun: ['npm install --global bun', 'bun install --frozen-lockfile'],
  }[packageManagerOf(workspace)];
}

export type Steps = ReturnType<typeof stepsFor>;
