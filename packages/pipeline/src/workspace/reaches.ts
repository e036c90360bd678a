import { posix } from 'node:path';
import { groupBy, ownerFinder, tryGit, unique, type Folder, type Project } from '@codedecay/core';
import * as z from 'zod';

const SCRIPTS = ['js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx', 'mts', 'cts', 'vue', 'svelte'].map(
  (end) => `*.${end}`,
);
const SETTINGS = ['*tsconfig*.json', '*jsconfig.json', '*jest.config.json', '*package.json'];
const UPWARDS = String.raw`(<rootDir>/|\./)?\.\./[^'"]*`;

const tsconfig = z.object({
  compilerOptions: z.object({
    baseUrl: z.string().default('.'),
    paths: z.record(z.string(), z.array(z.string())),
  }),
});

/**
 * The projects with the dependencies that no manifest declares: those that a script or a config reaches by a
 * relative path, or by an alias of the workspace's `tsconfig`.
 */
export function withReached(workspace: Folder, projects: Project[]): Project[] {
  if (projects.length < 2) return projects;
  const aliases = aliasesOf(workspace);
  const starts = [
    UPWARDS,
    ...[...aliases.keys()].map((alias) => alias.replace(/[.+?^$(){}|[\]\\]/g, '\\$&')),
  ];
  const search = ['grep', '--untracked', '-I', '-z', '-o', '-E', `['"](${starts.join('|')})['"/]`];
  const found = tryGit(workspace.workspaceRoot, [...search, '--', ...SCRIPTS, ...SETTINGS]) ?? '';

  const ownerOf = ownerFinder(projects);
  const edges = found.split('\n').flatMap((line) => {
    const [file = '', quoted = ''] = line.split('\0');
    const name = quoted.slice(1, -1);
    const from = ownerOf(file);
    const paths = aliases.get(name) ?? [posix.join(posix.dirname(file), name.replace('<rootDir>', '.'))];
    // Files at the top, such as a base config, are inputs of their own.
    const reached = paths.flatMap((path) => ownerOf(path) ?? []).filter(({ root }) => root !== '.');
    return from ? reached.filter((to) => to !== from).map((to) => ({ from, to: to.name })) : [];
  });
  const byProject = groupBy(edges, ({ from }) => from);
  return projects.map((project) => ({
    ...project,
    dependencies: unique([...project.dependencies, ...(byProject.get(project) ?? []).map(({ to }) => to)]),
  }));
}

/** The same for a task runner's projects, which remember what its graph has. */
export function beyondGraph(workspace: Folder, projects: Project[]): Project[] {
  return withReached(
    workspace,
    projects.map((project) => ({ ...project, inGraph: project.dependencies })),
  );
}

/** Each alias, without its wildcard, and the paths that it stands for. */
function aliasesOf(workspace: Folder): Map<string, string[]> {
  const entries = ['tsconfig.base.json', 'tsconfig.json'].flatMap((file) => {
    const { baseUrl = '.', paths = {} } =
      tsconfig.safeParse(workspace.json(file)).data?.compilerOptions ?? {};
    return Object.entries(paths).map(
      ([alias, targets]) =>
        [alias.replace(/\/\*$/, ''), targets.map((path) => posix.join(baseUrl, path))] as const,
    );
  });
  return new Map(entries.filter(([alias]) => !alias.includes('*')));
}
