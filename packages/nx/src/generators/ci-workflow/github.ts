import { linesOf } from '@codedecay/core';
import { CACHE_PATHS, NX_VARIABLES, SHARDS_FOLDER, type Steps } from './steps';

const ALWAYS = '${{ !cancelled() }}';

export function githubWorkflow(steps: Steps): object {
  const isSharded = steps.shards > 1;
  const setUp = [
    { uses: 'actions/checkout@v4', with: { 'fetch-depth': 0 } },
    { uses: 'actions/setup-node@v4', with: { 'node-version': steps.node } },
    ...steps.install.map((run) => ({ run })),
  ];
  const keepReport = (name: string) => ({
    name: 'Keep the report',
    if: ALWAYS,
    uses: 'actions/upload-artifact@v4',
    with: { name, path: steps.report, 'include-hidden-files': true },
  });
  const cachePrefix = `codedecay-\${{ runner.os }}-${isSharded ? '${{ matrix.shard }}-' : ''}`;
  const cache = {
    path: CACHE_PATHS.join('\n'),
    key: `${cachePrefix}\${{ github.run_id }}-\${{ github.run_attempt }}`,
  };

  const check = {
    'runs-on': 'ubuntu-latest',
    ...(isSharded && { strategy: { 'fail-fast': false, matrix: { shard: linesOf([1, steps.shards]) } } }),
    steps: [
      ...setUp,
      { uses: 'actions/cache/restore@v4', with: { ...cache, 'restore-keys': cachePrefix } },
      {
        name: 'Find the base',
        env: {
          BASE: "${{ github.event_name == 'pull_request' && format('origin/{0}', github.base_ref) || github.event.before }}",
        },
        run: `echo "NX_BASE=$(${steps.baseOf('$BASE')})" >> "$GITHUB_ENV"`,
      },
      {
        name: 'Check the change',
        if: "github.event_name == 'pull_request'",
        run: steps.check(false, '${{ matrix.shard }}'),
      },
      {
        name: 'Check every project',
        if: "github.event_name == 'push'",
        run: steps.check(true, '${{ matrix.shard }}'),
      },
      // Saved on failure too: findings are cached, so the next push reruns only what it changed.
      { if: ALWAYS, uses: 'actions/cache/save@v4', with: cache },
      keepReport(isSharded ? 'codedecay-shard-${{ matrix.shard }}' : 'codedecay-report'),
    ],
  };
  const merge = {
    needs: 'shard',
    if: ALWAYS,
    'runs-on': 'ubuntu-latest',
    steps: [
      ...setUp,
      { uses: 'actions/download-artifact@v4', with: { pattern: 'codedecay-shard-*', path: SHARDS_FOLDER } },
      { name: 'Merge the shards', run: steps.merge },
      keepReport('codedecay-report'),
    ],
  };
  return {
    name: 'CodeDecay',
    on: { pull_request: {}, push: { branches: [steps.branch] } },
    permissions: { contents: 'read' },
    env: {
      ...NX_VARIABLES,
      ...(steps.agents && { NX_CLOUD_ACCESS_TOKEN: '${{ secrets.NX_CLOUD_ACCESS_TOKEN }}' }),
    },
    jobs: isSharded ? { shard: check, codedecay: merge } : { codedecay: check },
  };
}
