import { renameSync } from 'node:fs';
import { createWorkspace, TestWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { FormatError } from '../errors';
import { findMergeBase } from './base';
import { addedLines, diffWorkingTree } from './diff';
import { parsePatch } from './patch';

const TEN = Array.from({ length: 10 }, (_, at) => `line(${at + 1});\n`).join('');
const repository = (files = {}) => createWorkspace({ 'a.js': TEN, ...files }).commit();

async function changed(workspace, base = 'main', folder = '.') {
  const root = workspace.path(folder);
  const changes = await diffWorkingTree(root, findMergeBase(root, base));
  return Object.fromEntries(
    changes.map((change) => [change.file, [change.status, ...addedLines(change)].join(' ')]),
  );
}

describe('the change', () => {
  it('holds committed, staged, unstaged and untracked lines, and leaves the index alone', async () => {
    const workspace = repository({ 'gone.js': 'gone();\n', '.gitignore': 'ignored.js\n' });
    workspace.git('checkout', '-qb', 'topic');
    workspace.edit('a.js', '(2)', '(-2)').commit().edit('a.js', '(5)', '(-5)').git('add', 'a.js');
    workspace
      .edit('a.js', '(9)', '(-9)')
      .write({ 'new.js': 'a();\nb();', 'ignored.js': 'x', 'gone.js': null, '.codedecay/local/x.js': 'x' });
    const before = workspace.read('.git/index');

    expect(await changed(workspace)).toEqual({
      'a.js': 'modified 2 5 9',
      'gone.js': 'deleted',
      'new.js': 'added 1 2',
    });
    expect(workspace.read('.git/index')).toBe(before);
  });

  it("is the same in a subfolder under a hook's GIT_DIR", async () => {
    const workspace = repository({ 'app/b.js': TEN }).edit('app/b.js', '(2)', '(-2)');
    process.env.GIT_DIR = workspace.path('.git');
    try {
      expect(await changed(workspace, 'main', 'app')).toEqual({ 'b.js': 'modified 2' });
    } finally {
      delete process.env.GIT_DIR;
    }
  });

  it("gives git's own advice for a checkout that belongs to someone else", async () => {
    const workspace = repository();
    process.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
    process.env.GIT_CONFIG_GLOBAL = process.env.GIT_CONFIG_SYSTEM = '/dev/null';
    try {
      await expect(changed(workspace)).rejects.toThrow('safe.directory');
    } finally {
      delete process.env.GIT_TEST_ASSUME_DIFFERENT_OWNER;
    }
  });

  it('follows a plain mv', async () => {
    const workspace = repository();
    renameSync(workspace.path('a.js'), workspace.path('b.js'));
    expect(await changed(workspace.edit('b.js', '(3)', '(-3)'))).toEqual({ 'b.js': 'renamed 3' });
  });

  it('leaves out what the base gained meanwhile, on a merge commit with a detached head', async () => {
    const workspace = repository();
    workspace.git('checkout', '-qb', 'topic');
    workspace.edit('a.js', '(1)', '(-1)').commit().git('checkout', '-q', 'main');
    workspace.edit('a.js', '(9)', '(-9)').commit().git('checkout', '-q', '--detach', 'topic');
    expect(await changed(workspace)).toEqual({ 'a.js': 'modified 1' });
    workspace.git('merge', '-q', '--no-edit', 'main');
    expect(await changed(workspace)).toEqual({ 'a.js': 'modified 1' });
  });

  it("is not reshaped by the user's settings, odd names, or lines that look like a diff", async () => {
    const names = ['a b.js', 'é/ü.js', 'q"uote.js', 'tab\t.js', '[id].js', '-dash.js', ':colon.js'];
    const workspace = repository();
    const settings = {
      'diff.noprefix': true,
      'diff.mnemonicPrefix': true,
      'color.ui': 'always',
      'diff.context': 9,
      'diff.interHunkContext': 9,
      'diff.external': 'false',
      'diff.renames': 'copies',
      'core.quotePath': true,
    };
    for (const [key, value] of Object.entries(settings)) workspace.git('config', key, String(value));
    workspace
      .edit('a.js', 'line(2);', '++ b/other.js')
      .edit('a.js', 'line(4);', '@@ -1 +1 @@')
      .write(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
    expect(await changed(workspace)).toEqual({
      'a.js': 'modified 2 4',
      ...Object.fromEntries(names.map((name) => [name, 'added 1'])),
    });
  });

  it('ignores a change of line endings, and sees code that git takes for binary', async () => {
    const workspace = repository({
      '.gitattributes': 'hidden.js -diff\n',
      'hidden.js': TEN,
      'logo.png': Buffer.from([0, 1]),
    });
    workspace
      .write({
        'a.js': TEN.replaceAll('\n', '\r\n').replace('(7)', '(-7)'),
        'logo.png': Buffer.from([0, 2]),
        'nul.js': 'a("\0");\n',
      })
      .edit('hidden.js', '(3)', '(-3)');
    expect(await changed(workspace)).toEqual({
      'a.js': 'modified 7',
      'hidden.js': 'modified 3',
      'logo.png': 'modified',
      'nul.js': 'added 1',
    });
  });

  it('works below the top of the repository, and in a worktree', async () => {
    const workspace = repository({ 'web/a.js': TEN });
    const worktree = new TestWorkspace();
    workspace.git('worktree', 'add', '-q', '--detach', worktree.root);
    worktree.edit('web/a.js', '(4)', '(-4)').write({ 'web/new.js': 'a();\n', 'outside.js': 'a();\n' });
    expect(await changed(worktree, 'main', 'web')).toEqual({ 'a.js': 'modified 4', 'new.js': 'added 1' });
  });

  it('names a changed submodule, and passes over a stray repository', async () => {
    const workspace = repository();
    workspace.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository().root, 'vendor');
    workspace.commit().edit('vendor/a.js', '(1)', '(-1)').git('init', '-q', 'stray');
    expect(await changed(workspace)).toEqual({ vendor: 'submodule' });
  });
});

describe('the base', () => {
  it('is an error that names the fix where it cannot be used', () => {
    const origin = repository().commit('second');
    origin.git('checkout', '-qb', 'topic');
    origin.commit('third');
    const [shallow, full, empty] = [new TestWorkspace(), new TestWorkspace(), createWorkspace()];
    shallow.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${origin.root}`, '.');
    full.git('clone', '-q', origin.root, '.');
    empty.git('init', '-q');

    expect(() => findMergeBase(shallow.root, 'origin/main')).toThrow('git fetch --unshallow');
    expect(() => findMergeBase(full.root, 'main')).toThrow('Use "origin/main"');
    expect(() => findMergeBase(origin.root, '--all')).toThrow('does not exist');
    expect(() => findMergeBase(origin.root, 'main', 'HEAD~1')).toThrow('not the commit that is checked out');
    expect(() => findMergeBase(empty.root, 'main')).toThrow('no commit yet');
    expect(() => findMergeBase(createWorkspace().root, 'main')).toThrow('no repository');
  });
});

describe('the patch parser', () => {
  const text = fc.oneof(fc.string(), fc.constantFrom('++ b/x', '-- a/x', '@@ -1 +1 @@', '\\ No newline'));
  const hunk = fc.record({
    removed: fc.array(text, { maxLength: 3 }),
    added: fc.array(text, { minLength: 1, maxLength: 3 }),
    line: fc.integer({ min: 1, max: 999 }),
  });
  const print = ({ removed, added, line }) => [
    `@@ -1,${removed.length} +${line},${added.length} @@`,
    ...removed.map((one) => `-${one}`),
    ...added.map((one) => `+${one}`),
  ];

  it('gives back the hunks that were printed, and refuses a patch that lost its last line', () => {
    fc.assert(
      fc.property(fc.array(hunk, { minLength: 1, maxLength: 4 }), (hunks) => {
        const lines = ['--- a/f', '+++ b/f', ...hunks.flatMap(print)];
        expect([...parsePatch(`${lines.join('\n')}\n`)]).toEqual([
          ['f', hunks.map(({ line, added, removed }) => ({ line, added: added.length, removed }))],
        ]);
        expect(() => parsePatch(`${lines.slice(0, -1).join('\n')}\n`)).toThrow(FormatError);
      }),
      { seed: 1 },
    );
  });
});
