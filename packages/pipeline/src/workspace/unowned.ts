import { ancestorsOf, isUnder, unique, type Folder, type Project } from '@codedecay/core';

/** At the top of a workspace, what no test reads: docs, CI, editors' and task runners' settings, and ours. */
const INERT_FOLDERS =
  `docs doc .github .gitlab .circleci .buildkite .azure-pipelines .codedecay .changeset .husky .vscode
  .idea .devcontainer .claude .cursor .git .nx .turbo node_modules`.split(/\s+/);
const INERT_FILES =
  `LICENSE* LICENCE* license* NOTICE* CODEOWNERS .gitignore .gitattributes .nxignore .editorconfig
  .prettier* .eslint* eslint.config.* renovate.json* codecov.yml .gitlab-ci.yml .travis.yml azure-pipelines.yml
  Jenkinsfile codedecay.config.* nx.json turbo.json turbo.jsonc`.split(/\s+/);
const DOCS = ['md', 'mdx', 'rst', 'adoc'];
/** Task runners hash these themselves, by the packages that a project really uses. */
export const LOCKFILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
];

const isInertName = (name: string) =>
  [...INERT_FILES, ...LOCKFILES].some((one) =>
    one.endsWith('*') ? name.startsWith(one.slice(0, -1)) : name === one,
  );

/** Whether a file that no project owns is one that any test may read. */
export function mayBeRead(file: string): boolean {
  const [first = '', ...rest] = file.split('/');
  if (DOCS.some((ending) => file.endsWith(`.${ending}`))) return false;
  return rest.length > 0 ? !INERT_FOLDERS.includes(first) : !isInertName(first);
}

/** The topmost folders that hold no project and belong to none. */
export function unownedFolders(workspace: Folder, members: Project[]): Folder[] {
  const roots = members.map(({ root }) => root);
  const between = new Set(
    ['.', ...roots.flatMap(ancestorsOf)].filter((folder) => !roots.some((root) => isUnder(root, folder))),
  );
  return unique(
    [...between].flatMap((parent) =>
      workspace
        .at(parent)
        .subfolders()
        .map((name) => workspace.at(parent).relative(name)),
    ),
  )
    .filter((folder) => !between.has(folder) && !roots.includes(folder))
    .filter(
      (folder) =>
        mayBeRead(`${folder}/file`) &&
        !/(^|\/)(\.[^/]*|node_modules|dist|build|coverage|tmp|target|venv)$/.test(folder),
    )
    .map((folder) => workspace.at(folder));
}
