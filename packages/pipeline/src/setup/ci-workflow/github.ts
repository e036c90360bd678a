import { linesOf } from '@codedecay/core';
import { MARKER, SHARDS_FOLDER, type Steps } from './steps';

const ALWAYS = '${{ !cancelled() }}';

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
  permissions: { actions: 'read', contents: 'read', 'pull-requests': 'write', 'security-events': 'write' },
  steps: [
    { uses: 'actions/checkout@v4', with: { 'persist-credentials': false } },
    {
      uses: 'actions/download-artifact@v4',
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
      uses: 'github/codeql-action/upload-sarif@v4',
      with: { sarif_file: '${{ runner.temp }}/report/report.sarif', category: 'codedecay' },
    },
  ].map((step) => ({ ...step, 'continue-on-error': true })),
};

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
    path: steps.cachePaths.join('\n'),
    key: `${cachePrefix}\${{ github.run_id }}-\${{ github.run_attempt }}`,
  };

  const check = {
    'runs-on': 'ubuntu-latest',
    ...(isSharded && { strategy: { 'fail-fast': false, matrix: { shard: linesOf([1, steps.shards]) } } }),
    steps: [
      ...setUp,
      { uses: 'actions/cache/restore@v4', with: { ...cache, 'restore-keys': cachePrefix } },
      ...(steps.adoptCache ? [{ name: "Adopt Nx's cache", run: steps.adoptCache }] : []),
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
  const env = {
    ...steps.variables,
    ...(steps.nx?.agents && { NX_CLOUD_ACCESS_TOKEN: '${{ secrets.NX_CLOUD_ACCESS_TOKEN }}' }),
  };
  return {
    name: 'CodeDecay',
    on: { pull_request: {}, push: { branches: [steps.branch] } },
    permissions: { contents: 'read' },
    env: Object.keys(env).length > 0 ? env : undefined,
    jobs: { ...(isSharded ? { shard: check, codedecay: merge } : { codedecay: check }), publish: PUBLISH },
  };
}
