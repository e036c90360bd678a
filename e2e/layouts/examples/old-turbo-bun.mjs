// Bun as the installer, and a Turborepo that is too old to cache the checks but still builds for them.
import { turborepo } from '../turborepo.mjs';

export default {
  ...turborepo({ turbo: '2.5.8', manifest: { packageManager: 'bun@1.3.1' } }),
  npm: ['bun@1.3.1'],
  install: ['bun install'],
};
