import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execPrefix, readJsonIfValid, referencedFiles, shellCommand, type Folder } from '@codedecay/core';

/** A program of the system's, or a remote one. The channel `chromium` is one of Playwright's downloads. */
const OWN_BROWSER = /\b(executablePath|connectOptions)\b|\bchannel\s*[:,}](?!\s*["'`]chromium)/;
/** The config that Playwright generates has two channels in comments. */
const COMMENT = /(^|\s)(\/\/.*|\/\*[^]*?\*\/)/g;
const DOWNLOAD = /^(chromium|firefox|webkit).*-(\d+)$/;

interface Builds {
  browsers?: { name: string; revision: string; revisionOverrides?: Record<string, string> }[];
}

export function playwrightCommand({ workspace }: Folder, subcommand: string): string {
  return shellCommand([...execPrefix(workspace), 'playwright', subcommand]);
}

/** Whether the configs name a browser of their own, or one that fits this Playwright has been downloaded. */
export function hasBrowser(folder: Folder, configs: string[]): boolean {
  const namesOwn = (file: string) =>
    OWN_BROWSER.test(folder.workspace.read(file)?.replace(COMMENT, '') ?? '');
  if (process.env['PW_TEST_CONNECT_WS_ENDPOINT'] || referencedFiles(folder, configs).some(namesOwn))
    return true;

  const core = coreFolder(folder);
  // Each release of Playwright starts only its own builds of the browsers.
  const builds = core ? readJsonIfValid<Builds>(join(core, 'browsers.json'))?.browsers : undefined;
  return namesIn(downloadFolder(folder, core)).some((download) => {
    const [, browser, number] = DOWNLOAD.exec(download) ?? [];
    if (!browser || !number) return false;
    return (
      builds?.some(
        ({ name, revision, revisionOverrides = {} }) =>
          name.startsWith(browser) && [revision, ...Object.values(revisionOverrides)].includes(number),
      ) ?? true
    );
  });
}

function downloadFolder(folder: Folder, core = folder.path('node_modules/playwright-core')): string {
  const { PLAYWRIGHT_BROWSERS_PATH: chosen, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (chosen) return chosen === '0' ? join(core, '.local-browsers') : resolve(folder.path(), chosen);
  const caches: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), 'Library', 'Caches'),
    win32: LOCALAPPDATA || join(homedir(), 'AppData', 'Local'),
  };
  return join(caches[process.platform] ?? (XDG_CACHE_HOME || join(homedir(), '.cache')), 'ms-playwright');
}

/** Under pnpm, each of these packages is seen only from the one before it. */
function coreFolder(folder: Folder): string | undefined {
  const chain = [
    ...(folder.installed('@playwright/test') ? ['@playwright/test'] : []),
    'playwright',
    'playwright-core',
  ];
  try {
    return dirname(
      chain.reduce(
        (from, name) => createRequire(from).resolve(`${name}/package.json`),
        folder.path('package.json'),
      ),
    );
  } catch {
    return undefined;
  }
}

function namesIn(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}
