import { openFolder } from '@codedecay/pipeline';
import { createWorkspace } from '@codedecay/testing';
import { execa } from 'execa';
import { parse } from 'jsonc-parser';
import { init, runInstallers } from './init';

const TURBO = `{
\t// The user's own note.
\t"tasks": {
\t\t"build": {},
\t\t"test": { "dependsOn": ["^build"], "env": ["TZ"] }
\t}
}
`;

function turborepo(version = '2.11.0') {
  return createWorkspace({
    'package.json': { name: 'root', workspaces: ['packages/*'] },
    'turbo.json': TURBO,
    '.gitignore': 'node_modules',
    'node_modules/turbo/package.json': { version },
    'node_modules/jest/package.json': { version: '30.0.0' },
    ...Object.fromEntries(
      ['a', 'b', 'c'].map((name) => [
        `packages/${name}/package.json`,
        { name, scripts: { build: 'tsc', test: 'jest' } },
      ]),
    ),
    'packages/c/turbo.json':
      '{ "extends": ["//"], /* its own */ "tasks": { "test": { "dependsOn": ["$TURBO_EXTENDS$", "build"] } } }',
  }).commit();
}

describe('init under Turborepo', () => {
  it("adds tasks that inherit from each package's test, keeps the user's formatting, and is safe to run twice", () => {
    const workspace = turborepo();
    init(workspace.root, { allowCommands: true });
    const { tasks } = parse(workspace.read('turbo.json'));

    expect(workspace.read('turbo.json')).toContain(
      '{\n\t// The user\'s own note.\n\t"tasks": {\n\t\t"build": {},\n\t\t"test": { "dependsOn": ["^build"], "env": ["TZ"] },\n\t\t"',
    );
    expect(tasks['codedecay-coverage']).toMatchObject({
      dependsOn: ['//#codedecay-plan', 'codedecay-transit', '^build'],
      env: ['TZ'],
    });
    expect(tasks['c#codedecay-coverage'].dependsOn.slice(2)).toEqual(['^build', 'build']);
    expect(workspace.read('.gitignore')).toBe('node_modules\n**/.codedecay/local\n');
    expect(init(workspace.root, { allowCommands: true }).changes).toEqual([]);
  });

  it('edits no package.json when a check is turned on or off', () => {
    const workspace = turborepo();
    init(workspace.root, {});
    for (const toolAdapters of [{ coverage: true, stryker: true, semgrep: { config: 'rules.yml' } }, {}]) {
      workspace.configure({ toolAdapters });
      expect(init(workspace.root, {}).changes.map(({ file }) => file)).toEqual(['turbo.json']);
    }
  });

  it('runs the checks itself while the tasks have fallen behind, unless Turborepo is asked for', async () => {
    const workspace = turborepo().configure({});
    init(workspace.root, {});
    workspace.write({ 'packages/d/package.json': { name: 'd' } });
    const BEHIND = /codedecay-execute in packages\/d\/package\.json.*codedecay init/;
    await expect(workspace.execute({ runner: 'turbo' })).rejects.toThrow(BEHIND);

    let shown = '';
    await workspace.execute({}, { output: (text) => (shown += text) });
    expect(shown).toMatch(BEHIND);
  });

  it('leaves the files of a Turborepo before 2.10 alone, and all files in a dry run', () => {
    const workspace = turborepo('2.9.3');
    const { changes, notes } = init(workspace.root, { dryRun: true });
    expect(changes.map(({ file }) => file)).toEqual(['.codedecay/config.yml', '.gitignore']);
    expect(notes.at(-1)).toContain('runs only the prerequisites');
    expect(workspace.git('status', '--short')).toBe('');
  });

  it("turns commands on in the user's own config, and keeps the rest of it", () => {
    const workspace = createWorkspace({
      'codedecay.config.yml': '# Ours.\ncommands:\n  test: make test # slow\n',
    });
    init(workspace.root, { allowCommands: true });
    expect(workspace.read('codedecay.config.yml')).toBe(
      '# Ours.\ncommands:\n  test: make test # slow\nsafety:\n  allowCommands: true\n',
    );
  });
});

describe('init beside Prettier', () => {
  const refusedIn = async ({ root }) =>
    (await execa('node_modules/.bin/prettier', ['--list-different', '.'], { cwd: root, reject: false }))
      .stdout;
  const shop = (files) =>
    createWorkspace({ 'package.json': { scripts: { test: 'jest' } }, ...files })
      .withTools()
      .commit();

  it.each([
    [['examples'], 'exclude: [examples] #'],
    [
      ['demos', 'examples', 'playgrounds', 'samples', 'scripts', 'website', 'docs-site', 'example'],
      '- demos\n',
    ],
  ])('writes a config that its defaults accept, with no command run, for %j', async (folders, words) => {
    const workspace = shop(Object.fromEntries(folders.map((name) => [`${name}/a.js`, 'run();\n'])));
    init(workspace.root, {});
    expect(workspace.read('.codedecay/config.yml')).toContain(words);
    expect(await refusedIn(workspace)).toBe('');
  });

  it("follows the workspace's own style, and leaves a file that was not in it as it is", async () => {
    const workspace = shop({
      '.prettierrc.yml': 'tabWidth: 4\nbracketSpacing: false\n',
      'turbo.json': '{\n    "tasks": {}\n}\n',
    });
    const manifest = workspace.read('package.json');
    init(workspace.root, { allowCommands: true });
    expect(await refusedIn(workspace)).toBe('package.json');
    expect(workspace.read('package.json')).toContain(manifest.split('\n')[2]);
    expect(init(workspace.root, { allowCommands: true }).changes).toEqual([]);
  });

  it('does not start it while commands are off', () => {
    const workspace = shop({ '.prettierrc.cjs': "require('fs').writeFileSync(`${__dirname}/ran`, '');\n" });
    init(workspace.root, {});
    expect(workspace.has('ran')).toBe(false);
  });
});

it('fails where the package manager ends well and has installed nothing', async () => {
  const workspace = createWorkspace({ 'pnpm-lock.yaml': '', 'node_modules/.bin/pnpm': '#!/bin/sh\n' });
  const install = () =>
    runInstallers(
      { folder: openFolder(workspace.root), output() {} },
      { packages: ['@a/b@1'], commands: [] },
    );
  await expect(install()).rejects.toThrow('run this in a terminal: pnpm add -D @a/b@1');
  workspace.write({ 'node_modules/@a/b/package.json': { version: '1.0.0' } });
  await expect(install()).resolves.toBeUndefined();
});

describe('a package with a Vitest of its own', () => {
  const project = (name, vitest) => ({
    [`packages/${name}/package.json`]: { name, scripts: { test: 'vitest' }, devDependencies: { vitest } },
    [`packages/${name}/a.test.js`]: '',
  });
  const twoVersions = (files) =>
    createWorkspace({
      'package.json': { name: 'root', workspaces: ['packages/*'] },
      'node_modules/vitest/package.json': { version: '4.1.12' },
      'packages/old/node_modules/vitest/package.json': { version: '3.2.4' },
      ...project('new', '4'),
      ...project('old', '3'),
      ...files,
    });
  const OWN = '(cd packages/old && npm install -D @vitest/coverage-v8@3.2.4)';

  it('gets its own provider', () => {
    const { installs } = init(twoVersions().root, { install: true });
    expect(installs).toEqual(['npm install -D @vitest/coverage-v8@4.1.12', OWN]);
  });

  it("does not make do with the top's, nor with an installer that installs nothing", async () => {
    const workspace = twoVersions({
      'node_modules/@vitest/coverage-v8/package.json': { version: '4.1.12' },
      'node_modules/.bin/npm': '#!/bin/sh\n',
    });
    const { missing } = init(workspace.root, { install: true });
    const install = () => runInstallers({ folder: openFolder(workspace.root), output() {} }, missing);
    await expect(install()).rejects.toThrow(`run this in a terminal: ${OWN}`);
    workspace.write({ 'packages/old/node_modules/@vitest/coverage-v8/package.json': { version: '3.2.4' } });
    await expect(install()).resolves.toBeUndefined();
  });
});
