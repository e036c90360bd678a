// Builds the VS Code extension. Usage: extension.mjs [folder for the .vsix]
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';

const top = join(import.meta.dirname, '..');
const folder = mkdtempSync(join(tmpdir(), 'codedecay-extension-'));
const run = execa({ cwd: folder, stdio: 'inherit', preferLocal: true, localDir: folder });
try {
  // Its tools are installed aside, so that nobody else has to wait for them.
  cpSync(join(top, 'editors/vscode'), folder, { recursive: true });
  cpSync(join(top, 'LICENSE'), join(folder, 'LICENSE'));
  await run`npm install --ignore-scripts --no-audit --no-fund --no-package-lock`;
  const file = join(folder, 'extension.js');
  await build({
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  await run`vsce package --no-dependencies --allow-missing-repository --out ${resolve(process.argv[2] ?? '.')}`;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
