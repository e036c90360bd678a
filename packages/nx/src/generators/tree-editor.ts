import type { Editor } from '@codedecay/pipeline';
import type { Tree } from '@nx/devkit';

/** Writes through Nx's tree, so that `--dry-run` writes nothing and Nx lists what changed. */
export function editorOf(tree: Tree): Editor {
  return {
    read: (file) => (tree.isFile(file) ? new TextDecoder().decode(tree.read(file) ?? undefined) : undefined),
    write: (file, text) => tree.write(file, text),
  };
}
