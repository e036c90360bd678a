import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import {
  freshScratch,
  type CollectContext,
  type CommandOptions,
  type Kept,
  type Overlay,
} from '@codedecay/adapters';
import { createPathResolver, Folder, relativeInside, sha256 } from '@codedecay/core';
import { Mirror } from './mirror';

type Context = CollectContext<unknown>;

export const MIRROR_PREFIX = 'mirror-';

/** A check's mirrors. They are made when they are first needed, and used again. */
export function mirrorsOf(today: () => Context, copied: string[]): Pick<Context, 'inMirror' | 'fromMirror'> {
  const [all, free]: [Mirror[], Mirror[]] = [[], []];
  function create({ folder, scratch }: Context): Mirror {
    const mirror = new Mirror(folder.workspaceRoot, mkdtempSync(join(scratch, MIRROR_PREFIX)), copied);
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
    testsThatLoad: (files) => (String(today.testsThatLoad(files)) === String(files) ? files : undefined),
    memory: (name) => untraced(today.memory(`${name} under ${digestOf(overlay)}`)),
  };
}

function digestOf(overlay: Overlay): string {
  return sha256(
    JSON.stringify(Object.entries(overlay).map(([file, content]) => [file, content && sha256(content)])),
  );
}

/** What today's files import says nothing about the overlay's. */
function untraced<Value>(record: Record<string, Kept<Value>>): typeof record {
  return new Proxy(record, {
    set: (target, name, kept) => Reflect.set(target, name, { ...kept, isUntraced: true }),
  });
}
