import { resolve } from 'node:path';
import { build } from 'esbuild';

await build({
  entryPoints: { cli: 'packages/cli/src/main.ts' },
  outdir: resolve(process.argv[2] ?? 'dist'),
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': '__filename' },
  logLevel: 'warning',
});
