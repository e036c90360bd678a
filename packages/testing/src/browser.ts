import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Chromium from `CHROMIUM_PATH` or the PATH, if there is one. */
export const CHROMIUM =
  process.env.CHROMIUM_PATH ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
