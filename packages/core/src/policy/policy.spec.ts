import { symlinkSync } from 'node:fs';
import { createWorkspace, temporaryFolder } from '@codedecay/testing';
import { refusalOf } from './policy';

const workspace = createWorkspace({
  '.gitignore': 'cache\n',
  'cache/a': '',
  'src/a.js': '',
  'lib/cache/a': '',
  'coverage/old.json': '',
});
beforeAll(() => {
  workspace.write({ coverage: null }).commit().write({ 'coverage/old.json': '', 'draft.txt': '' });
  symlinkSync(temporaryFolder(), workspace.path('cache/outside'));
});

function refusal(command, capabilityPolicy = {}) {
  const safety = {
    allowCommands: true,
    capabilityPolicy: { sandbox: 'best-effort', allow: [], ...capabilityPolicy },
  };
  return refusalOf(command, { workspaceRoot: workspace.root, cwd: workspace.root, safety });
}

describe('the command policy', () => {
  it.each([
    'rm -rf coverage && jest',
    'rm -rf cache/* lib/cache',
    'cd lib && rm -rf cache',
    '(cd /) && rm -rf cache',
    'docker run --rm image',
    'jest -t "git push is rejected"',
    'npx jest -t "npm publish"',
    'npm publish --dry-run',
    'kubectl rollout status deployment/api',
    'echo $HOME "${CI}"',
    'codex exec "$(cat "$CODEDECAY_AGENT_BUNDLE_PATH")"',
    'pnpm --filter api test -- --coverage',
    'npm run publish-check',
    'git clean -n',
    'git log --grep push',
    'nx release version --dry-run',
    'vercel build',
    'docker compose down',
    'mvn -q clean verify',
    "find cache -name '*.tmp' -delete",
  ])('lets %s run', (command) => expect(refusal(command)).toBeUndefined());

  it.each([
    'npm publish',
    'pnpm -r publish',
    'pnpm --filter api publish',
    'yarn npm publish',
    'yarn workspace api publish',
    'nx release publish',
    'npx nx release',
    'changeset publish',
    'pnpm exec changeset publish',
    'npx --yes semantic-release@24',
    'git -C . push',
    '/usr/bin/git "push"',
    'git clean -d -f',
    'git reset --hard HEAD',
    'vercel --prod',
    'netlify deploy',
    'kubectl -n prod delete pod api',
    'kubectl rollout restart deployment/api',
    'terraform -chdir=infra destroy',
    'prisma migrate reset',
    'docker compose -f a.yml down -v',
    'gh release create v1',
    'npm publish --dry-run=false',
    'jest && git push',
    'jest | tee log; (git push)',
    'echo $(git push)',
    'echo "a `npm publish` b"',
    'if true; then git push; fi',
    'sh -c "npm publish"',
    "bash -lc 'env A=1 git push'",
    'TOKEN=1 cross-env A=1 timeout 5 npm publish',
    'eval git push',
    'rm -rf src',
    'rm draft.txt',
    'rm -rf *',
    'rm -rf .',
    'rm -rf .git',
    'rm -rf ../other',
    'rm -rf ~/cache',
    'rm -rf "$DIR/"',
    'rm -rf cache/outside/',
    'cd / && rm -rf cache',
    'cd "$DIR" && rm -rf cache',
    'npx rimraf src',
    'git ls-files | xargs rm',
    'find . -delete',
    'echo "unclosed',
  ])('blocks %s', (command) => expect(refusal(command)).toMatch(/^Blocked: /));

  it('holds every command of a line to the allow-list', () => {
    const allow = [{ capability: 'command.execute', commands: ['echo ok', 'cd lib && npm test'] }];
    const admitted = ['echo ok', 'echo ok twice', 'echo ok && echo ok', 'cd lib && npm test -- --ci'];
    const refused = [
      'echo ok && x',
      'echo okay',
      'echo ok $(x)',
      'PATH=. echo ok',
      'npm test',
      'echo ok | x',
    ];
    expect([...admitted, ...refused].filter((command) => !refusal(command, { allow }))).toEqual(admitted);
  });

  it('lets no allow rule lift the list of unsafe commands', () => {
    expect(
      refusal('git push', { allow: [{ capability: 'command.execute', commands: ['git push'] }] }),
    ).toContain('pushes commits');
  });

  it('blocks everything when a sandbox is required', () => {
    expect(refusal('echo ok', { sandbox: 'required' })).toContain('there is no sandbox');
  });
});
