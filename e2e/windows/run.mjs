// Runs cases.mjs on Node for Windows, under Wine. It needs Debian's wine and wine64, `script` and micromamba.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { build } from 'rolldown';
import { globSync } from 'tinyglobby';

const top = join(import.meta.dirname, '../..');
// Node and Wine's prefix stay there for the next run.
const home = join(tmpdir(), `codedecay-windows-${process.getuid()}`);
const [node, prefix, bundle, packages] = ['node', 'prefix', 'our code', 'node_modules'].map((name) =>
  join(home, name),
);
const env = {
  PATH: process.env.PATH,
  HOME: home,
  LANG: 'C.UTF-8',
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // Otherwise Wine offers to download Mono and Gecko.
  WINEDLLOVERRIDES: 'mscoree,mshtml=',
  WINEPATH: `Z:${node.replaceAll('/', '\\')}`,
};

for (const program of ['wine', 'script', 'micromamba']) {
  if (!spawnSync(program, ['--version']).error) continue;
  console.error(`${program} is not on the PATH. See "npm run windows" in CONTRIBUTING.md.`);
  process.exit(2);
}
mkdirSync(home, { recursive: true, mode: 0o700 });
if (!existsSync(join(node, 'node.exe'))) {
  const source = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge'];
  execFileSync('micromamba', ['create', '-qy', '-p', node, ...source, '--no-deps', 'nodejs=22']);
}

for (const path of [bundle, packages]) rmSync(path, { recursive: true, force: true });
symlinkSync(join(top, 'node_modules'), packages);
await build({
  input: join(import.meta.dirname, 'cases.mjs'),
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  tsconfig: join(top, 'tsconfig.base.json'),
  output: { dir: bundle, format: 'cjs', dynamicImportInCjs: false },
});
for (const file of globSync('packages/*/src/**/*.inside.*', { cwd: top, absolute: true }))
  cpSync(file, join(bundle, basename(file)));

try {
  execFileSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  // Under Wine, Node starts only in a terminal.
  const { status } = spawnSync('script', ['-qec', 'wine ../node/node.exe cases.js', '/dev/null'], {
    cwd: bundle,
    env,
    stdio: 'inherit',
    timeout: 300_000,
  });
  process.exitCode = status ?? 1;
} finally {
  spawnSync('wineserver', ['-k'], { env });
}
