import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm rewrites this copy of the lockfile at the end of each install.
if (modified('node_modules/.package-lock.json') + 60_000 < modified('package-lock.json')) {
  execSync('npm ci --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
