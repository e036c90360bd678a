import { linesOf } from '@codedecay/core';
import { LAST_AUDIT, MARKER, SHARDS_FOLDER, type Steps } from './steps';

const ALWAYS = '${{ !cancelled() }}';

const ACTIONS = {
  checkout: 'actions/checkout@v7',
  setUpNode: 'actions/setup-node@v7',
  restoreCache: 'actions/cache/restore@v6',
  saveCache: 'actions/cache/save@v6',
  upload: 'actions/upload-artifact@v7',
  download: 'actions/download-artifact@v8',
  uploadSarif: 'github/codeql-action/upload-sarif@v4',
};

const COMMENT = `issues="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues"
{ echo '${MARKER}'; cat "$RUNNER_TEMP/report/report.md"; } > "$RUNNER_TEMP/comment.md"
ours="$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] | select(.user.type == "Bot" and (.body | startswith("${MARKER}"))) | .id')"
id="$(echo "$ours" | tail -n 1)"
if [ -n "$id" ]; then
  gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/comment.md"
else
  gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/comment.md"
fi`;

/**
 * The only job that may write, and it runs none of the pull request's code. A fork's token may not write, so
 * that gets the step summary alone. No failure here is the change's.
 */
const PUBLISH = {
  needs: 'codedecay',
  if: "${{ !cancelled() && github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository }}",
  'runs-on': 'ubuntu-latest',
  'timeout-minutes': 10,
  permissions: { actions: 'read', contents: 'read', 'pull-requests': 'write', 'security-events': 'write' },
  steps: [
    { uses: ACTIONS.checkout, with: { 'persist-credentials': false } },
    {
      uses: ACTIONS.download,
      with: { name: 'codedecay-report', path: '${{ runner.temp }}/report' },
    },
    {
      name: 'Comment on the pull request',
      env: {
        GH_TOKEN: '${{ github.token }}',
        GH_ENTERPRISE_TOKEN: '${{ github.token }}',
        NUMBER: '${{ github.event.pull_request.number }}',
      },
      run: COMMENT,
    },
    {
      name: 'Upload to code scanning',
      uses: ACTIONS.uploadSarif,
      with: { sarif_file: '${{ runner.temp }}/report/report.sarif', category: 'codedecay' },
    },
  ].map((step) => ({ ...step, 'continue-on-error': true })),
};

/** A cache is dropped after a week, so the trend travels in the last audit's artifact. */
const FETCH_LAST_AUDIT = `id="$(gh run list --workflow "$GITHUB_WORKFLOW" --status success --limit 1 --json databaseId --jq '.[].databaseId')"
[ -z "$id" ] || gh run download "$id" --name codedecay-report --dir ${LAST_AUDIT} || echo 'The last audit has expired.'`;

export function githubWorkflow(steps: Steps, isAudit = false): object {
  const isSharded = steps.shards > 1;
  const setUp = [
    { uses: ACTIONS.checkout, with: { 'fetch-depth': 0 } },
    // Its own cache fails the job where the repository's top has no lockfile.
    { uses: ACTIONS.setUpNode, with: { 'node-version': steps.node, 'package-manager-cache': false } },
    ...steps.install.map((run) => ({ run })),
  ];
  const keepReport = (name: string) => ({
    name: 'Keep the report',
    if: ALWAYS,
    uses: ACTIONS.upload,
    with: { name, path: steps.report, 'include-hidden-files': true },
  });
  const cachePrefix = `codedecay-${isAudit ? 'audit-' : ''}\${{ runner.os }}-${isSharded ? '${{ matrix.shard }}-' : ''}`;
  const cache = {
    path: steps.cachePaths.join('\n'),
    key: `${cachePrefix}\${{ github.run_id }}-\${{ github.run_attempt }}`,
  };

  const gate = [
    {
      name: 'Find the base',
      env: {
        BASE: "${{ github.event_name == 'pull_request' && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha || github.event.before }}",
      },
      run: `echo "NX_BASE=$(${steps.baseOf('$BASE')})" >> "$GITHUB_ENV"`,
    },
    {
      name: 'Check the change',
      if: "github.event_name != 'push'",
      run: steps.check(false, '${{ matrix.shard }}'),
    },
    {
      name: 'Check every project',
      if: "github.event_name == 'push'",
      run: steps.check(true, '${{ matrix.shard }}'),
    },
  ];
  const audit = [
    { name: 'Fetch the last audit', env: { GH_TOKEN: '${{ github.token }}' }, run: FETCH_LAST_AUDIT },
    // It ends before the job does, so that the cache is saved and the next audit goes on from there.
    { name: 'Audit', 'timeout-minutes': 330, run: steps.audit('${{ matrix.shard }}') },
  ];
  const check = {
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': isAudit ? 360 : 60,
    ...(isSharded && { strategy: { 'fail-fast': false, matrix: { shard: linesOf([1, steps.shards]) } } }),
    steps: [
      ...setUp,
      { uses: ACTIONS.restoreCache, with: { ...cache, 'restore-keys': cachePrefix } },
      ...(steps.adoptCache ? [{ name: "Adopt Nx's cache", run: steps.adoptCache }] : []),
      ...(isAudit ? audit : gate),
      // Saved on failure too: findings are cached, so the next push reruns only what it changed.
      { if: ALWAYS, uses: ACTIONS.saveCache, with: cache },
      keepReport(isSharded ? 'codedecay-shard-${{ matrix.shard }}' : 'codedecay-report'),
    ],
  };
  const merge = {
    needs: 'shard',
    if: ALWAYS,
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 60,
    steps: [
      ...setUp,
      { uses: ACTIONS.download, with: { pattern: 'codedecay-shard-*', path: steps.prefix + SHARDS_FOLDER } },
      { name: 'Merge the shards', run: steps.merge },
      keepReport('codedecay-report'),
    ],
  };
  const env = {
    ...steps.variables,
    ...(steps.nx?.agents && { NX_CLOUD_ACCESS_TOKEN: '${{ secrets.NX_CLOUD_ACCESS_TOKEN }}' }),
  };
  const jobs = isSharded ? { shard: check, codedecay: merge } : { codedecay: check };
  const gating = {
    name: 'CodeDecay',
    on: { pull_request: {}, merge_group: {}, push: { branches: [steps.branch] } },
    // Only a pull request's run gives way to a newer one: each push to the branch has its own change to judge.
    concurrency: {
      group: '${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}',
      'cancel-in-progress': true,
    },
    defaults: steps.prefix ? { run: { 'working-directory': steps.prefix.slice(0, -1) } } : undefined,
    permissions: { contents: 'read' },
    env: Object.keys(env).length > 0 ? env : undefined,
    jobs: { ...jobs, publish: PUBLISH },
  };
  if (!isAudit) return gating;
  const on = { schedule: [{ cron: '17 3 * * 1' }], workflow_dispatch: {} };
  return {
    ...gating,
    name: 'CodeDecay audit',
    on,
    // Each audit carries on the history of the one before it.
    concurrency: { group: '${{ github.workflow }}' },
    permissions: { actions: 'read', contents: 'read' },
    jobs,
  };
}
