import { posix } from 'node:path';
import type { Folder, Project, Target } from '@codedecay/core';
import { beyondGraph, discoverProjects } from '@codedecay/pipeline';
import semver from 'semver';
import * as z from 'zod';

const OLDEST_TURBO = '2.10.0';

// Turborepo validates its own file. Here a field of a shape that we do not know counts as absent.
const strings = z.array(z.unknown()).transform((list) => list.filter((item) => typeof item === 'string'));
const structuredInput = z.object({ globs: strings }).transform(({ globs }) => globs);
const inputs = z.array(z.union([z.string(), structuredInput]).catch([])).transform((list) => list.flat());
const task = z
  .object({
    dependsOn: strings,
    inputs,
    outputs: strings,
    env: strings,
    persistent: z.boolean(),
    cache: z.boolean(),
    extends: z.boolean(),
  })
  .partial()
  .catch({});
const tasks = z.record(z.string(), task).catch({});
const turboJson = z.object({
  extends: strings.catch([]),
  globalDependencies: strings.catch([]),
  globalEnv: strings.catch([]),
  global: z.object({ inputs: inputs.catch([]), env: strings.catch([]) }).catch({ inputs: [], env: [] }),
  tasks,
  // Turborepo 1's name for them.
  pipeline: tasks,
});

type Task = z.output<typeof task>;

export function findTurboFile(folder: Folder): string | undefined {
  return ['turbo.json', 'turbo.jsonc'].find((file) => folder.has(file));
}

/** Why the installed Turborepo cannot cache the checks, if it cannot. */
export function whyTooOld(workspace: Folder): string | undefined {
  const version = semver.coerce(workspace.installed('turbo'));
  if (!version || semver.gte(version, OLDEST_TURBO)) return undefined;
  return `Turborepo ${version} runs only the prerequisites: before ${OLDEST_TURBO} it hashes a check's key before that is written, and would pass on stale results.`;
}

/** The name under which Turborepo knows a project's package; "//" is the root. */
export function packageNameOf(workspace: Folder, { root, name }: Pick<Project, 'root' | 'name'>): string {
  return root === '.' ? '//' : (workspace.at(root).manifest.name ?? name);
}

/** The workspace's packages, with what `turbo.json` and each package's own copy say of their scripts. */
export function turboProjects(workspace: Folder): Project[] {
  const read = (folder: Folder) => turboJson.parse(folder.json(findTurboFile(folder) ?? '') ?? {});
  const shared = read(workspace);
  const rootTasks = { ...shared.pipeline, ...shared.tasks };
  const globalEnv = [...shared.globalEnv, ...shared.global.env];
  const projects = beyondGraph(workspace, discoverProjects(workspace));
  const rootOf = new Map(projects.map((project) => [packageNameOf(workspace, project), project.root]));

  /** The tasks of a package's own file, after those of the packages that it extends. */
  function layersOf(root: string | undefined, seen: string[] = []): Record<string, Task>[] {
    if (!root || root === '.' || seen.includes(root)) return [];
    const own = read(workspace.at(root));
    return [...own.extends.flatMap((name) => layersOf(rootOf.get(name), [...seen, root])), own.tasks];
  }

  return projects.map((project) => {
    const layers = layersOf(project.root);
    const toPath = (glob: string) =>
      glob.startsWith('$TURBO_ROOT$/') ? glob.slice('$TURBO_ROOT$/'.length) : posix.join(project.root, glob);
    const targets = Object.entries(project.targets).map(([name, script]): [string, Target] => {
      const inherited = rootTasks[`${packageNameOf(workspace, project)}#${name}`] ?? rootTasks[name];
      const own = layers.flatMap((layer) => layer[name] ?? []).reduce(extended, inherited ?? {});
      const outside = (own.inputs ?? []).filter((glob) => /^(\$TURBO_ROOT\$|\.\.)\//.test(glob));
      return [
        name,
        {
          cache: inherited && (own.cache ?? true),
          dependsOn: own.dependsOn ?? [],
          inputs: [...shared.globalDependencies, ...shared.global.inputs, ...outside.map(toPath)],
          outputs: (own.outputs ?? []).filter((glob) => !glob.startsWith('!')).map(toPath),
          envInputs: own.env ?? [],
          continuous: own.persistent ?? script.continuous,
        },
      ];
    });
    return { ...project, targets: Object.fromEntries(targets), globalEnv };
  });
}

function extended(inherited: Task, own: Task): Task {
  const base = own.extends === false ? {} : inherited;
  const lists = (['dependsOn', 'inputs', 'outputs', 'env'] as const).map((key) => [
    key,
    (own[key] ?? base[key])?.flatMap((item) => (item === '$TURBO_EXTENDS$' ? (base[key] ?? []) : item)),
  ]);
  return { ...base, ...own, ...Object.fromEntries(lists) };
}
