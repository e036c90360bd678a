import { posix } from 'node:path';
import { UsageError, type Folder, type Project, type Target } from '@codedecay/core';
import { discoverProjects } from '@codedecay/pipeline';
import semver from 'semver';
import * as z from 'zod';

const OLDEST_TURBO = '2.10.0';

// Turborepo validates its own file. Here a field of a shape that we do not know counts as absent.
const strings = z.array(z.unknown()).transform((list) => list.filter((item) => typeof item === 'string'));
const task = z
  .object({ dependsOn: strings, inputs: strings, outputs: strings, env: strings, persistent: z.boolean() })
  .partial()
  .catch({});
const turboJson = z.object({
  globalDependencies: strings.catch([]),
  tasks: z.record(z.string(), task).catch({}),
});

export function findTurboFile(folder: Folder): string | undefined {
  return ['turbo.json', 'turbo.jsonc'].find((file) => folder.has(file));
}

export function assertTurboVersion(workspace: Folder): void {
  const version = semver.coerce(workspace.installed('turbo'));
  if (!version || semver.gte(version, OLDEST_TURBO)) return;
  throw new UsageError(
    `Turborepo ${version} is installed, and CodeDecay needs ${OLDEST_TURBO} or later: older ones hash a check's key before it is written, and would pass on stale results. Upgrade turbo, or use --runner none.`,
  );
}

/** The name under which Turborepo knows a project's package; "//" is the root. */
export function packageNameOf(workspace: Folder, { root, name }: Pick<Project, 'root' | 'name'>): string {
  return root === '.' ? '//' : (workspace.at(root).manifest.name ?? name);
}

/** The workspace's packages, with what `turbo.json` and each package's own copy say of their scripts. */
export function turboProjects(workspace: Folder): Project[] {
  const read = (folder: Folder) => turboJson.parse(folder.json(findTurboFile(folder) ?? '') ?? {});
  const shared = read(workspace);
  return discoverProjects(workspace).map((project) => {
    const own = project.root === '.' ? {} : read(workspace.at(project.root)).tasks;
    const targets = Object.entries(project.targets).map(([name, script]): [string, Target] => {
      const inherited =
        shared.tasks[`${packageNameOf(workspace, project)}#${name}`] ?? shared.tasks[name] ?? {};
      const list = (key: 'dependsOn' | 'inputs' | 'outputs' | 'env') =>
        (own[name]?.[key] ?? inherited[key] ?? []).flatMap((item) =>
          item === '$TURBO_EXTENDS$' ? (inherited[key] ?? []) : item,
        );
      const toPath = (glob: string) =>
        glob.startsWith('$TURBO_ROOT$/')
          ? glob.slice('$TURBO_ROOT$/'.length)
          : posix.join(project.root, glob);
      return [
        name,
        {
          dependsOn: list('dependsOn'),
          inputs: [
            ...shared.globalDependencies,
            ...list('inputs')
              .filter((glob) => /^(\$TURBO_ROOT\$|\.\.)\//.test(glob))
              .map(toPath),
          ],
          outputs: list('outputs')
            .filter((glob) => !glob.startsWith('!'))
            .map(toPath),
          envInputs: list('env'),
          continuous: own[name]?.persistent ?? inherited.persistent ?? script.continuous,
        },
      ];
    });
    return { ...project, targets: Object.fromEntries(targets) };
  });
}
