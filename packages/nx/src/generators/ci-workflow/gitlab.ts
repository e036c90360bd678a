import { CACHE_PATHS, NX_VARIABLES, SHARDS_FOLDER, type Steps } from './steps';

export function gitlabPipeline(steps: Steps): object {
  const job = {
    image: `node:${steps.node}`,
    rules: [
      { if: '$CI_PIPELINE_SOURCE == "merge_request_event"' },
      { if: '$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH' },
    ],
    variables: { GIT_DEPTH: '0', ...NX_VARIABLES },
    before_script: steps.install,
  };
  const artifacts = {
    when: 'always',
    paths: [steps.report],
    reports: { junit: `${steps.report}/junit.xml`, codequality: `${steps.report}/gl-code-quality.json` },
  };
  const indented = (everything: boolean) => steps.check(everything, '$CI_NODE_INDEX').replace(/^/gm, '  ');
  const check = {
    ...job,
    cache: {
      key: steps.shards > 1 ? 'codedecay-$CI_NODE_INDEX' : 'codedecay',
      paths: CACHE_PATHS,
      when: 'always',
    },
    script: [
      `export NX_BASE="$(${steps.baseOf('${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}')})"`,
      `if [ -n "\${CI_MERGE_REQUEST_IID:-}" ]; then\n${indented(false)}\nelse\n${indented(true)}\nfi`,
    ],
  };
  if (steps.shards === 1) return { codedecay: { ...check, artifacts } };

  return {
    'codedecay-shard': {
      ...check,
      parallel: steps.shards,
      // Every shard's artifacts are unpacked into one tree, so each needs a folder of its own.
      after_script: [`mkdir -p ${SHARDS_FOLDER} && cp -R ${steps.report} "${SHARDS_FOLDER}/$CI_NODE_INDEX"`],
      artifacts: { when: 'always', paths: [SHARDS_FOLDER] },
    },
    codedecay: {
      ...job,
      rules: job.rules.map((rule) => ({ ...rule, when: 'always' })),
      needs: ['codedecay-shard'],
      script: [steps.merge],
      artifacts,
    },
  };
}
