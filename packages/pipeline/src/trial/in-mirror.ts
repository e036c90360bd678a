import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { freshScratch, type CollectContext, type CommandOptions } from '@codedecay/adapters';
import { createPathResolver, Folder } from '@codedecay/core';
import { Mirror } from './mirror';

type Context = CollectContext<unknown>;

/** A check's `inMirror`. Mirrors are made when they are first needed, and used again. */
export function mirrorsOf(today: () => Context, copied: string[]): Context['inMirror'] {
  const free: Mirror[] = [];
  return async (overlay, work) => {
    const context = today();
    const mirror =
      free.pop() ??
      new Mirror(context.folder.workspaceRoot, mkdtempSync(join(context.scratch, 'mirror-')), copied);
    try {
      mirror.lay(overlay);
      return await work(contextIn(mirror, context));
    } finally {
      free.push(mirror);
    }
  };
}

function contextIn({ root }: Mirror, today: Context): Context {
  const folder = new Folder(root).at(today.folder.root);
  const inside = (options?: CommandOptions) => ({ cwd: folder.path(), ...options });
  const exists = (file: string) => folder.workspace.isFile(file);
  return {
    ...freshScratch(today),
    folder,
    resolve: createPathResolver(root, folder.root),
    ownFiles: () => today.ownFiles().filter(exists),
    sourceFiles: () => today.sourceFiles().filter(exists),
    run: (command, options) => today.run(command, inside(options)),
    tryRun: (command, options) => today.tryRun(command, inside(options)),
  };
}
