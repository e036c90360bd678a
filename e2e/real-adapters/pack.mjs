import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from './shell.mjs';

const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** Builds and packs the plugin in `folder`, so that the repository's own `dist` stays as it is. */
export function packPlugin(folder) {
  mkdirSync(folder);
  // Some versions of npm run `prepare` in spite of --ignore-scripts.
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(REPOSITORY, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2));
  for (const file of ['README.md', 'LICENSE'].filter((name) => existsSync(join(REPOSITORY, name)))) {
    cpSync(join(REPOSITORY, file), join(folder, file));
  }

  run(process.execPath, ['scripts/build.mjs', join(folder, 'dist')], { cwd: REPOSITORY });
  run('npm', ['pack', '--ignore-scripts'], { cwd: folder });
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
  return join(folder, tarball);
}
