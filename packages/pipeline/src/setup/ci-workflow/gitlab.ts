import { shellCommand } from '@codedecay/core';
import { LAST_AUDIT, MARKER, SHARDS_FOLDER, type Steps } from './steps';
import type { Placement } from './gitlab-pipeline';

const ON_DEFAULT_BRANCH = '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH';
const MERGE_REQUEST_BASE =
  '${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-origin/$CI_DEFAULT_BRANCH}}';

function jobOf(steps: Steps, stage: string) {
  return {
    stage,
    needs: [],
    image: `node:${steps.node}`,
    variables: { GIT_DEPTH: '0', ...steps.variables },
    before_script: [...(steps.prefix ? [shellCommand(['cd', steps.prefix])] : []), ...steps.install],
  };
}

/** The trend travels in the cache. */
export function gitlabAudit(steps: Steps, { stage }: Placement): object {
  const [report, last] = [steps.report, steps.prefix + LAST_AUDIT].map((path) => shellCommand([path]));
  const job = { ...jobOf(steps, stage), rules: [{ if: '$CI_PIPELINE_SOURCE == "schedule"' }], timeout: '6h' };
  const history = { key: 'codedecay-last-audit', paths: [steps.prefix + LAST_AUDIT] };
  const results = { key: 'codedecay-audit-$CI_NODE_INDEX', paths: steps.cachePaths, when: 'always' };
  const script = [...(steps.adoptCache ? [steps.adoptCache] : []), steps.audit('$CI_NODE_INDEX')];
  const kept = {
    after_script: [`mkdir -p ${last} && cp ${report}/report.json ${last}`],
    artifacts: { when: 'always', paths: [steps.report] },
  };
  if (steps.shards === 1)
    return { 'codedecay-audit': { ...job, cache: [results, history], script, ...kept } };
  return {
    'codedecay-audit-shard': {
      ...job,
      cache: [results, { ...history, policy: 'pull' }],
      script,
      ...asShard(steps),
    },
    'codedecay-audit': {
      ...job,
      needs: ['codedecay-audit-shard'],
      cache: [history],
      script: [steps.merge],
      ...kept,
    },
  };
}

/** Every shard's artifacts are unpacked into one tree, so each needs a folder of its own. */
function asShard({ shards, prefix, report }: Steps): object {
  const folder = shellCommand([prefix + SHARDS_FOLDER]);
  return {
    parallel: shards,
    after_script: [`mkdir -p ${folder} && cp -R ${shellCommand([report])} ${folder}/"$CI_NODE_INDEX"`],
    artifacts: { when: 'always', paths: [prefix + SHARDS_FOLDER] },
  };
}

export function gitlabJobs(steps: Steps, { pipeline, stage }: Placement): object {
  const usesMergeRequests = pipeline === 'merge-request';
  // An `after_script` starts anew at the repository's top.
  const report = shellCommand([steps.report]);
  const rules = usesMergeRequests
    ? [{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }, { if: ON_DEFAULT_BRANCH }]
    : [{ if: '$CI_COMMIT_BRANCH' }];
  const job = { ...jobOf(steps, stage), rules };
  const published = {
    // GitLab calls each entry of the default branch's list fixed that a merge request's list lacks.
    after_script: [
      `if [ "\${CI_COMMIT_BRANCH:-}" = "$CI_DEFAULT_BRANCH" ]; then echo '[]' > ${report}/gl-code-quality.json; fi`,
    ],
    artifacts: {
      when: 'always',
      paths: [steps.report],
      reports: {
        junit: `${steps.report}/junit.xml`,
        codequality: `${steps.report}/gl-code-quality.json`,
        coverage_report: { coverage_format: 'cobertura', path: `${steps.report}/cobertura.xml` },
      },
    },
  };
  const block = (everything: boolean, base: string, ...first: string[]) =>
    [
      ...first,
      `NX_BASE="$(${steps.baseOf(base)})"`,
      'export NX_BASE',
      steps.check(everything, '$CI_NODE_INDEX'),
    ]
      .join('\n')
      .replace(/^/gm, '  ');
  const fetch =
    '[ -n "${CI_MERGE_REQUEST_IID:-}" ] || git fetch origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"';
  const check = {
    ...job,
    cache: {
      key: steps.shards > 1 ? 'codedecay-$CI_NODE_INDEX' : 'codedecay',
      paths: steps.cachePaths,
      when: 'always',
    },
    script: [
      ...(steps.adoptCache ? [steps.adoptCache] : []),
      `if [ "\${CI_COMMIT_BRANCH:-}" = "$CI_DEFAULT_BRANCH" ]; then\n${block(true, '$CI_COMMIT_BEFORE_SHA')}\nelse\n${block(false, MERGE_REQUEST_BASE, fetch)}\nfi`,
    ],
  };
  const comment = { 'codedecay-comment': commentJob(report, stage, usesMergeRequests) };
  if (steps.shards === 1) return { codedecay: { ...check, ...published }, ...comment };

  return {
    'codedecay-shard': { ...check, ...asShard(steps) },
    codedecay: {
      ...job,
      rules: rules.map((rule) => ({ ...rule, when: 'always' })),
      needs: ['codedecay-shard'],
      script: [steps.merge],
      ...published,
    },
    ...comment,
  };
}

/** A job's own token may not write notes. Without GITLAB_TOKEN, as in a fork, the job is left out. */
function commentJob(report: string, stage: string, usesMergeRequests: boolean): object {
  const isWanted = usesMergeRequests
    ? '$CI_MERGE_REQUEST_IID'
    : '$CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS';
  const post = `request="\${CI_MERGE_REQUEST_IID:-\${CI_OPEN_MERGE_REQUESTS##*!}}"
notes="$CI_API_V4_URL/projects/\${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}/merge_requests/$request/notes"
{ echo '${MARKER}'; cat ${report}/report.md; } > comment.md
me="$(glab api "$CI_API_V4_URL/user" | jq .id)"
glab api --paginate "$notes?per_page=100" > notes.json
id="$(jq ".[] | select(.author.id == $me and (.body | startswith(\\"${MARKER}\\"))) | .id" notes.json | tail -n 1)"
if [ -n "$id" ]; then method=PUT; else method=POST; fi
glab api --silent --method "$method" "$notes\${id:+/$id}" --field body=@comment.md`;
  return {
    stage,
    needs: ['codedecay'],
    image: { name: 'gitlab/glab:latest', entrypoint: [''] },
    rules: [{ if: `$GITLAB_TOKEN && ${isWanted}`, when: 'always', allow_failure: true }],
    variables: {
      GIT_STRATEGY: 'none',
      GITLAB_HOST: '$CI_SERVER_URL',
      GLAB_CHECK_UPDATE: 'false',
      GLAB_SEND_TELEMETRY: 'false',
    },
    before_script: ['apk add --no-cache jq'],
    script: [post],
  };
}
