import { execPrefix, shellCommand } from '@codedecay/core';
import { initConfig, openFolder, registerNxPlugin } from '@codedecay/pipeline';
import { logger, type GeneratorCallback, type Tree } from '@nx/devkit';
import { editorOf } from './tree-editor';

export interface InitOptions {
  allowCommands?: boolean;
}

export function init(tree: Tree, options: InitOptions): GeneratorCallback {
  const [workspace, editor] = [openFolder(tree.root), editorOf(tree)];
  const notes = initConfig(workspace, editor, options);
  registerNxPlugin(editor);
  const next = shellCommand([...execPrefix(workspace), 'nx', 'affected', '-t', 'codedecay-execute']);
  return () => logger.info(['', ...notes, `Check a change with: ${next}`].join('\n'));
}
