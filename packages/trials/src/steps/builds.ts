import { posix } from 'node:path';
import {
  ancestorsOf,
  inFolder,
  isUnder,
  lazy,
  shellCommand,
  withVariables,
  type Folder,
  type Suite,
  type Trace,
} from '@codedecay/core';

/**
 * The files that a suite loads and that are built from a source file of `project`. Git ignores them, and their
 * source maps name the file. One without a map counts where no test loads the source itself.
 */
export function buildFinder(trace: Trace, project: Folder): (file: string) => string[] {
  const { workspace, root } = project;
  const loaded = new Set(
    [trace.common, ...Object.values(trace.tests)].flatMap(({ loads }) =>
      loads.map((at) => trace.files[at] ?? ''),
    ),
  );
  const built = lazy(() => {
    const listed = new Set(workspace.files());
    const isNear = (file: string) =>
      !/^[/~]/.test(file) && (isUnder(root, file) || file.includes(`/${root}/`));
    return [...loaded].filter((file) => /\.[cm]?js$/.test(file) && !listed.has(file) && isNear(file));
  });
  return (file) =>
    built().filter((output) => {
      const inline = /sourceMappingURL=data:[^,]*base64,(\S+)/.exec(workspace.read(output) ?? '')?.[1];
      const map = inline ? Buffer.from(inline, 'base64').toString() : workspace.read(`${output}.map`);
      return map ? map.includes(`${posix.basename(file)}"`) : !loaded.has(file);
    });
}

/** The suite with the project's build as its first step. Nothing comes back where nothing is known to build it. */
export function withBuild(suite: Suite, project: Folder, name: string): Suite | undefined {
  if (suite.before.length > 0 && isUnder(project.root, suite.cwd)) return suite;
  // A script above the project may build it, but one that starts a task runner would build everything.
  const builder = [project.root, ...ancestorsOf(project.root)]
    .map((root) => project.at(root))
    .find(({ manifest: { scripts } }) => scripts['build'] && !/\b(nx|turbo|lerna)\b/.test(scripts['build']));
  const isNxTarget =
    project.workspace.has('nx.json') && suite.dependsOn.some((target) => /^\^?build$/.test(target));
  const command = builder
    ? 'npm run build --silent'
    : isNxTarget &&
      withVariables(
        { NX_DAEMON: 'false' },
        shellCommand(['nx', 'run', `${name}:build`, '--skipNxCache', '--excludeTaskDependencies']),
      );
  if (!command) return undefined;
  const folder = posix.relative(suite.cwd, builder?.root ?? '.') || '.';
  return { ...suite, before: [inFolder(folder, command), ...suite.before] };
}
