import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { REPOSITORY } from './manifest.mjs';

const PACKAGES = {
  nx: { from: '.', flags: [], needs: ['cli.js', 'plugin.js', 'executors.json', 'generators.json'] },
  cli: { from: 'packages/cli', flags: ['--cli'], needs: ['cli.js', 'index.js', 'index.d.ts'] },
};

/** Builds and packs one of the two packages, away from the checkout's own `dist`. Returns the tarball. */
export function pack(name, folder) {
  const { from, flags, needs } = PACKAGES[name];
  const stage = join(folder, `pack-${name}`);
  mkdirSync(stage, { recursive: true });
  cpSync(join(REPOSITORY, from, 'package.json'), join(stage, 'package.json'));
  // From the package's own folder, as `npm pack` runs it.
  execaSync('node', [join(REPOSITORY, 'scripts/build.mjs'), join(stage, 'dist'), ...flags], {
    cwd: join(REPOSITORY, from),
  });
  const missing = needs.filter((file) => !existsSync(join(stage, 'dist', file)));
  if (missing.length > 0)
    throw new Error(
      `The build left no ${missing.join(', ')} for @codedecay/${name}. Mend scripts/build.mjs.`,
    );
  const { stdout } = execaSync('npm', ['pack', '--ignore-scripts', '--silent'], { cwd: stage });
  return join(stage, stdout.trim().split('\n').at(-1));
}
