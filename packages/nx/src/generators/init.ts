import { execPrefix, shellCommand } from '@codedecay/core';
import { initConfig, registerNxPlugin, type InitOptions } from '@codedecay/pipeline';
import { nameAndRange, runInstallers } from '@codedecay/runners';
import { addDependenciesToPackageJson, logger, type GeneratorCallback, type Tree } from '@nx/devkit';
import { editorOf, formatterOf, workspaceOf } from './tree-editor';

export type { InitOptions };

export function init(tree: Tree, options: InitOptions): GeneratorCallback {
  const [workspace, editor] = [workspaceOf(tree), editorOf(tree)];
  const { notes, packages, commands } = initConfig(workspace, editor, options);
  registerNxPlugin(editor);
  const versions = packages.map(nameAndRange);
  // Nx's own installer can end well with nothing installed, so this only shows the packages in a dry run.
  if (packages.length > 0) addDependenciesToPackageJson(tree, {}, Object.fromEntries(versions));
  const format = formatterOf(tree);

  const next = shellCommand([...execPrefix(workspace), 'nx', 'affected', '-t', 'codedecay-execute']);
  return async () => {
    format();
    await runInstallers(
      { folder: workspace, output: (text) => process.stdout.write(text) },
      { packages, commands },
    );
    logger.info(
      [
        '',
        ...notes,
        `Check a change with: ${next}`,
        `See what it would have said of your last commits: ${shellCommand([...execPrefix(workspace), 'codedecay', 'rehearse'])}`,
      ].join('\n'),
    );
  };
}
