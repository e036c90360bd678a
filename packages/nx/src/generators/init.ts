import { execPrefix, shellCommand } from '@codedecay/core';
import { initConfig, registerNxPlugin, type InitOptions } from '@codedecay/pipeline';
import { runInstallers } from '@codedecay/runners';
import { addDependenciesToPackageJson, logger, type GeneratorCallback, type Tree } from '@nx/devkit';
import { editorOf, workspaceOf } from './tree-editor';

export type { InitOptions };

export function init(tree: Tree, options: InitOptions): GeneratorCallback {
  const [workspace, editor] = [workspaceOf(tree), editorOf(tree)];
  const { notes, packages, commands } = initConfig(workspace, editor, options);
  registerNxPlugin(editor);
  const versions = packages
    .map((one) => /^(@?[^@]+)@?(.*)$/.exec(one) ?? [])
    .map(([, name, range]) => [name, range || 'latest']);
  const installPackages =
    packages.length > 0 && addDependenciesToPackageJson(tree, {}, Object.fromEntries(versions));

  const next = shellCommand([...execPrefix(workspace), 'nx', 'affected', '-t', 'codedecay-execute']);
  return async () => {
    if (installPackages) await installPackages();
    await runInstallers({ folder: workspace, output: (text) => process.stdout.write(text) }, commands);
    logger.info(['', ...notes, `Check a change with: ${next}`].join('\n'));
  };
}
