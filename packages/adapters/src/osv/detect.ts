import { isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from '../adapter';

export const INSTALL = 'brew install osv-scanner';

const DEPENDENCY_FILE =
  /^(package(-lock)?\.json|pnpm-lock\.yaml|(yarn|bun|Cargo|Gemfile|composer|poetry|uv|Pipfile)\.lock|go\.mod|pom\.xml|gradle\.lockfile|requirements\.txt)$/;

/** Never `ready`, so that `init` leaves it off: it needs either a database or the network. */
export function detectOsv(folder: Folder): Detection | undefined {
  if (folder.find(DEPENDENCY_FILE).length === 0) return undefined;
  return {
    state: 'recommended',
    priority: 'medium',
    reason:
      'OSV-Scanner would find known vulnerabilities in the dependencies. It reads a local database, and uses the network only with offline: false.',
    install: isOnPath('osv-scanner') ? undefined : INSTALL,
  };
}
