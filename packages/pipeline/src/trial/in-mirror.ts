import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { freshScratch, type CollectContext, type CommandOptions, type Overlay } from '@codedecay/adapters';
import { createPathResolver, Folder, relativeInside } from '@codedecay/core';
import { Mirror } from './mirror';

type Context = CollectContext<unknown>;

/** A check's mirrors. They are made when they are first needed, and used again. */
export function mirrorsOf(today: () => Context, copied: string[]): Pick<Context, 'inMirror' | 'fromMirror'> {
  const [all, free]: [Mirror[], Mirror[]] = [[], []];
  function create({ folder, scratch }: Context): Mirror {
    const mirror = new Mirror(folder.workspaceRoot, mkdtempSync(join(scratch, 'mirror-')), copied);
    all.push(mirror);
    return mirror;
  }
  return {
    async inMirror(overlay, work) {
      const mirror = free.pop() ?? create(today());
      try {
        mirror.lay(overlay);
        return await work(contextIn(mirror, today(), overlay));
      } finally {
        free.push(mirror);
      }
    },
    fromMirror: (path) => all.map(({ root }) => relativeInside(root, path)).find(Boolean),
  };
}

function contextIn({ root }: Mirror, today: Context, overlay: Overlay): Context {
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
    inMirror: (more, work) => today.inMirror({ ...overlay, ...more }, work),
    // What is known of today's tests says nothing about these.
    creditors: () => [],
    coverageSoFar: () => undefined,
    memory: (name) => today.memory(`in a mirror: ${name}`),
  };
}
