import { posix } from 'node:path';
import { ancestorsOf, type Folder } from '@codedecay/core';

export const PIT_GOAL = 'org.pitest:pitest-maven:mutationCoverage';
export const ADD_PLUGIN =
  'Add the plugin org.pitest:pitest-maven, with a version, to <build><plugins> in pom.xml.';

/** The project's folder and those above it, where a parent POM or the wrapper may lie. */
function foldersAround(folder: Folder): Folder[] {
  return ancestorsOf(folder.relative('pom.xml')).map((root) => folder.at(root));
}

/** Where the build declares PIT's plugin. Maven would download the newest one for a build that does not. */
export function declaredPlugin(folder: Folder): { source: string; version?: string } | undefined {
  if (!folder.has('pom.xml')) return undefined;
  for (const around of foldersAround(folder)) {
    const pom = (around.read('pom.xml') ?? '').replace(/<!--.*?-->/gs, '');
    const plugin = /<artifactId>\s*pitest-maven\s*<\/artifactId>\s*(?:<version>([^<]*))?/.exec(pom);
    if (!plugin) continue;
    const property = /^\$\{(.+)\}$/.exec(plugin[1] ?? '')?.[1];
    const version = property ? pom.split(`<${property}>`)[1]?.split('<')[0] : plugin[1];
    return { source: fromProject(folder, around, 'pom.xml'), version: version?.trim() };
  }
  return undefined;
}

/** Whether the nearest Maven module around a workspace-relative file has tests in the usual place. */
export function hasTests({ workspace }: Folder, file: string): boolean {
  const module = foldersAround(workspace.at(posix.dirname(file))).find((around) => around.has('pom.xml'));
  return module?.has('src/test') ?? false;
}

/** The project's own wrapper, or the Maven on the PATH. */
export function mavenProgram(folder: Folder): string {
  const wrapper = process.platform === 'win32' ? 'mvnw.cmd' : 'mvnw';
  const holder = foldersAround(folder).find((around) => around.has(wrapper));
  if (!holder) return 'mvn';
  return holder.root === folder.root ? `./${wrapper}` : fromProject(folder, holder, wrapper);
}

/** What Maven reads above the project. */
export function mavenInputs(folder: Folder): string[] {
  return foldersAround(folder)
    .slice(1)
    .flatMap((around) => [
      ...(around.has('pom.xml') ? [around.relative('pom.xml')] : []),
      ...(around.has('.mvn') ? [around.relative('.mvn/**')] : []),
    ]);
}

function fromProject(project: Folder, holder: Folder, file: string): string {
  return posix.relative(`/${project.root}`, `/${holder.relative(file)}`);
}
