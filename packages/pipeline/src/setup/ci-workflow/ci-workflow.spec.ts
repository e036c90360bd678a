import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Folder, isOnPath } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { execa } from 'execa';
import { parse } from 'yaml';
import { stagingEditor } from '../edit';
import { writeWorkflow } from '.';
import { stepsFor } from './steps';

const INSTALLED = { 'package.json': { devDependencies: { '@codedecay/cli': '*' } }, 'package-lock.json': {} };

function written(ci, files = {}, options = {}) {
  const workspace = createWorkspace({ ...INSTALLED, ...files });
  const folder = new Folder(workspace.root);
  const editor = stagingEditor(folder);
  const notes = writeWorkflow(folder, editor, { ci, ...options });
  return { workspace, notes, yaml: parse(editor.apply()[0].after) };
}
const itWith = (programs, title, test) => {
  const missing = programs.filter((program) => !isOnPath(program));
  return missing.length > 0
    ? it.skip(`${title} (skipped: ${missing} is not on the PATH)`, test)
    : it(title, test);
};

/** Stands for either host: one comment on each page, and one by someone else that quotes our marker. */
async function withHost(work) {
  const comments = [
    { id: 1, user: { type: 'User' }, author: { id: 1 }, body: '<!-- codedecay --> is theirs' },
  ];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams, origin } = new URL(request.url, `http://${request.headers.host}`);
    const answer = (body, headers = {}) =>
      response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (pathname.endsWith('/user')) return answer({ id: 9 });
    if (request.method === 'GET') {
      const page = Number(searchParams.get('page') ?? 1);
      return answer(
        [comments[page - 1]],
        page < comments.length ? { link: `<${origin}${pathname}?page=${page + 1}>; rel="next"` } : {},
      );
    }
    const { body } = await json(request);
    if (request.method === 'POST')
      comments.push({ id: comments.length + 1, user: { type: 'Bot' }, author: { id: 9 }, body });
    else comments.find(({ id }) => pathname.endsWith(`/${id}`)).body = body;
    answer({});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await work(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close();
  }
  return comments.map(({ body }) => body);
}
const PUSHES = ['First.', 'Second: "$(echo no)" `x` é'];
const AFTERWARDS = ['<!-- codedecay --> is theirs', `<!-- codedecay -->\n${PUSHES[1]}`];

itWith(['gh'], 'keeps one comment in a pull request up to date', async () => {
  const { workspace, yaml } = written('github');
  const { run } = yaml.jobs.publish.steps.find(({ name }) => name?.startsWith('Comment'));
  const comments = await withHost(async (url) => {
    const env = {
      GITHUB_API_URL: url,
      GITHUB_REPOSITORY: 'shop/shop',
      NUMBER: '7',
      RUNNER_TEMP: workspace.root,
      HOME: workspace.root,
    };
    const quiet = { GH_TOKEN: 'token', GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false' };
    for (const text of PUSHES)
      await execa('bash', ['-e', '-c', run], {
        cwd: workspace.write({ 'report/report.md': text }).root,
        env: { ...env, ...quiet },
      });
  });
  expect(comments).toEqual(AFTERWARDS);
});

itWith(['glab', 'jq'], 'keeps one note in a merge request up to date', async () => {
  const { workspace, yaml } = written('gitlab');
  const { script, variables } = yaml['codedecay-comment'];
  const comments = await withHost(async (url) => {
    const env = {
      ...variables,
      GITLAB_HOST: url,
      CI_API_V4_URL: `${url}/api/v4`,
      CI_PROJECT_ID: '3',
      CI_OPEN_MERGE_REQUESTS: 'shop/shop!7',
      GITLAB_TOKEN: 'token',
      HOME: workspace.root,
    };
    for (const text of PUSHES)
      await execa('sh', ['-e', '-c', script[0]], {
        cwd: workspace.write({ '.codedecay/local/report/report.md': text }).root,
        env,
      });
  });
  expect(comments).toEqual(AFTERWARDS);
});

it('lets only a job that runs none of the change write, and never for a fork', () => {
  const { permissions, jobs } = written('github').yaml;
  expect([permissions, jobs.codedecay.permissions]).toEqual([{ contents: 'read' }, undefined]);
  expect(jobs.publish).toMatchObject({
    if: expect.stringContaining('head.repo.full_name == github.repository'),
    permissions: { 'security-events': 'write' },
  });
  expect(
    jobs.publish.steps.filter((step) => !step['continue-on-error'] || /npm|codedecay execute/.test(step.run)),
  ).toEqual([]);
});

it.each([
  [{ 'turbo.json': {} }, '.turbo/cache\n.codedecay/local/memory'],
  [{}, '.codedecay/local/memory'],
])('runs the command and keeps the caches in a workspace with %j', (files, paths) => {
  const { steps } = written('github', files).yaml.jobs.codedecay;
  expect(steps.find(({ uses }) => uses?.includes('cache/save')).with.path).toBe(paths);
  expect(steps.find(({ name }) => name === 'Check the change').run).toMatch(
    /^npx codedecay execute --base "\$NX_BASE"/,
  );
});

it.each([
  ['stages: [build, verify]\nunit:\n  script: !reference [.setup, script]\n', 'verify', '$CI_COMMIT_BRANCH'],
  [
    'unit:\n  rules:\n    - if: $CI_PIPELINE_SOURCE == "merge_request_event"\n',
    'test',
    '$CI_PIPELINE_SOURCE == "merge_request_event"',
  ],
])("joins the user's own pipeline %j", (theirs, stage, rule) => {
  const { workspace, yaml } = written('gitlab', { '.gitlab-ci.yml': theirs });
  expect([yaml.codedecay.stage, yaml.codedecay.rules[0].if, workspace.read('.gitlab-ci.yml')]).toEqual([
    stage,
    rule,
    theirs,
  ]);
});

const MERGE_REQUEST = '$CI_PIPELINE_SOURCE == "merge_request_event"';
const BRANCH = '$CI_COMMIT_BRANCH';
const placeOf = (theirs, files = {}, options = {}) => {
  const { codedecay } = written('gitlab', { '.gitlab-ci.yml': theirs, ...files }, options).yaml;
  return [codedecay.rules[0].if, codedecay.stage];
};

it.each([
  [MERGE_REQUEST, 'include:\n  - template: Workflows/MergeRequest-Pipelines.gitlab-ci.yml'],
  [MERGE_REQUEST, 'unit: { only: [merge_requests] }'],
  [MERGE_REQUEST, '.on: { rules: [{ if: $CI_MERGE_REQUEST_IID }] }\nunit: { extends: .on }'],
  [MERGE_REQUEST, '.on: [{ if: $CI_MERGE_REQUEST_IID }]\nworkflow:\n  rules:\n    - !reference [.on]'],
  [MERGE_REQUEST, 'workflow: { rules: [{ if: $CI_OPEN_MERGE_REQUESTS, when: never }, { when: always }] }'],
  [MERGE_REQUEST, 'workflow: { rules: [{ if: $SKIP != "1" }] }\nunit: { only: [merge_requests] }'],
  [BRANCH, 'workflow: { rules: [{ if: $CI_COMMIT_BRANCH }] }\nunit: { only: [merge_requests] }'],
  [BRANCH, 'include: { template: Workflows/Branch-Pipelines.gitlab-ci.yml }'],
  [BRANCH, '# No merge_request_event here.\nunit: { script: echo $CI_MERGE_REQUEST_IID }'],
  [BRANCH, 'unit: { except: [merge_requests] }\n.unused: { only: [merge_requests] }'],
  [BRANCH, `unit: { rules: [{ if: '${MERGE_REQUEST.replace('==', '!=')}' }] }`],
  [BRANCH, `workflow: { rules: [{ if: '${MERGE_REQUEST}', when: never }, { when: always }] }`],
  [BRANCH, 'include: [{ local: .gitlab/codedecay.yml }]'],
])('writes the rule %s beside %j', (rule, theirs) => {
  expect(placeOf(theirs)).toEqual([rule, 'test']);
});

it('follows local includes, by wildcard and in a circle too', () => {
  const files = {
    'ci/all.yml': 'spec: { inputs: {} }\n---\ninclude: [{ local: "ci/**.yml" }]',
    'ci/deep/stages.yml': 'stages: [build, verify]\nunit: { only: { refs: [merge_requests] } }',
  };
  expect(placeOf('include: /ci/all.yml', files)).toEqual([MERGE_REQUEST, 'verify']);
});

it('asks for what an include that it cannot read may decide, and says what it chose', () => {
  const theirs = 'include: [{ project: ops/ci, file: base.yml }]\n';
  expect(() => placeOf(theirs)).toThrow(/includes ops\/ci.*--pipeline merge-request\|branch and --stage/);
  expect(() => placeOf(`${theirs}stages: [verify]`)).toThrow(/with --pipeline merge-request\|branch\.$/);
  const options = { pipeline: 'branch', stage: 'qa' };
  expect(placeOf(theirs, {}, options)).toEqual([BRANCH, 'qa']);
  expect(written('gitlab', { '.gitlab-ci.yml': theirs }, options).notes[1]).toContain(
    'in branch pipelines, in the stage "qa"',
  );
});

it('refuses a stage that is not listed, a broken pipeline, and options for the other host', () => {
  expect(() => placeOf('stages: [verify]', {}, { stage: 'qa' })).toThrow('Choose one of verify');
  expect(() => placeOf('stages: [verify')).toThrow('.gitlab-ci.yml is no valid YAML');
  expect(() => written('github', {}, { stage: 'qa' })).toThrow('are for GitLab');
});

it.each([1, 2])('checks the change in a merge queue, and limits each job, with %d shards', (shards) => {
  const { on, concurrency, jobs } = written('github', {}, { shards }).yaml;
  const step = (name) => (jobs.shard ?? jobs.codedecay).steps.find((one) => one.name === name);
  expect(Object.keys(on)).toEqual(['pull_request', 'merge_group', 'push']);
  expect(step('Check the change').if).toBe("github.event_name != 'push'");
  expect(step('Find the base').env.BASE).toContain('github.event.merge_group.base_sha');
  expect(concurrency.group).toContain('pull_request.number || github.run_id');
  expect(Object.values(jobs).filter((job) => !job['timeout-minutes'])).toEqual([]);
});

it("bounds Turborepo's cache", () => {
  const files = { 'turbo.json': {} };
  expect(written('github', files).yaml.env).toHaveProperty('TURBO_CACHE_MAX_SIZE');
  expect(written('gitlab', files).yaml.codedecay.variables).toHaveProperty('TURBO_CACHE_MAX_SIZE');
});

describe('a workspace in a subfolder', () => {
  function writtenBelow(options) {
    const repository = createWorkspace({ 'my web/package.json': INSTALLED['package.json'] }).commit();
    const folder = new Folder(repository.path('my web'));
    const editor = stagingEditor(folder);
    writeWorkflow(folder, editor, { shards: 2, ...options });
    editor.apply();
    return repository;
  }

  it("gets GitHub's workflow at the top, with paths from there", () => {
    const { defaults, jobs } = parse(writtenBelow({}).read('.github/workflows/codedecay.yml'));
    const paths = [jobs.shard, jobs.codedecay].flatMap(({ steps }) =>
      steps.flatMap((step) => step.with?.path ?? []),
    );
    expect(defaults.run['working-directory']).toBe('my web');
    expect(paths).toEqual(
      ['memory', 'memory', 'report', 'shards', 'report'].map((name) => `my web/.codedecay/local/${name}`),
    );
  });

  it("gets GitLab's jobs at the top, and they find their files", async () => {
    const repository = writtenBelow({ ci: 'gitlab' }).write({
      'my web/.codedecay/local/report/report.md': '',
    });
    const { before_script, after_script, artifacts } = parse(repository.read('.gitlab-ci.yml'))[
      'codedecay-shard'
    ];
    const sh = (script) =>
      execa('sh', ['-ec', script], { cwd: repository.root, env: { CI_NODE_INDEX: '1' } });
    await sh(after_script[0]);
    expect(repository.has(`${artifacts.paths[0]}/1/report.md`)).toBe(true);
    expect((await sh(`${before_script[0]}; ls`)).stdout).toBe('package.json');
  });

  itWith(['actionlint'], 'gets a workflow that passes actionlint', async () => {
    const nx = { nameOf: (target) => `codedecay-${target}`, agents: true };
    for (const options of [{}, { shards: 1 }, { shards: 1, nx }, { audit: true }, { audit: true, shards: 1 }])
      expect((await execa('actionlint', { cwd: writtenBelow(options).root, reject: false })).exitCode).toBe(
        0,
      );
  });
});

it('installs Corepack where Node has none', () => {
  const folder = new Folder(createWorkspace({ ...INSTALLED, 'yarn.lock': '' }).root);
  const first = (node) => stepsFor(folder, { branch: 'main', shards: 1 }, node).install[0];
  expect([first('24.1.0'), first('26.0.0')]).toEqual([
    'corepack enable',
    'npm install --global --force corepack',
  ]);
});

it("gives the index of Nx's cache this machine's name", async () => {
  const workspace = createWorkspace({
    'nx.json': {},
    '.nx/workspace-data/other-v6.db': '',
    '.nx/workspace-data/other-v6.db-wal': '',
  });
  const { adoptCache } = stepsFor(new Folder(workspace.root), { branch: 'main', shards: 1 });
  for (const script of [adoptCache, adoptCache])
    await execa('bash', ['-eo', 'pipefail', '-c', script], { cwd: workspace.root });
  expect(readdirSync(workspace.path('.nx/workspace-data')).join()).toMatch(
    /^([\da-f]{32}|machine)-v6\.db,\1-v6\.db-wal$/,
  );
});
