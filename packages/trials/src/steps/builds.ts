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
import type { Build } from '../lanes/builder';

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

/** The command that builds a project. Nothing comes back where none is known. */
export function buildOf(suite: Suite, project: Folder, name: string): Build | undefined {
  // A script above the project may build it, but one that starts a task runner would build everything.
  const builder = [project.root, ...ancestorsOf(project.root)]
    .map((root) => project.at(root))
    .find(({ manifest: { scripts } }) => scripts['build'] && !/\b(nx|turbo|lerna)\b/.test(scripts['build']));
  if (builder) return { cwd: builder.root, command: 'npm run build --silent' };
  if (!project.workspace.has('nx.json') || !suite.dependsOn.some((target) => /^\^?build$/.test(target)))
    return undefined;
  const words = ['nx', 'run', `${name}:build`, '--skipNxCache', '--excludeTaskDependencies'];
  return { cwd: '.', command: withVariables({ NX_DAEMON: 'false' }, shellCommand(words)) };
}

/** The suite as a person would run it after an edit. */
export function afterBuild(suite: Suite, build: Build | undefined): Suite {
  const step = build && inFolder(posix.relative(suite.cwd, build.cwd) || '.', build.command);
  return step ? { ...suite, before: [step, ...suite.before] } : suite;
}
