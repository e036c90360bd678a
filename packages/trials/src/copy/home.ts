import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { folderOf, withEntry, type Entry, type FolderEntry } from './tree';

const XDG_FOLDERS = {
  XDG_CACHE_HOME: '.cache',
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
};

const NX_FOLDERS = ['NX_CACHE_DIRECTORY', 'NX_WORKSPACE_DATA_DIRECTORY', 'NX_PROJECT_GRAPH_CACHE_DIRECTORY'];

const below = (folders: string[], names: string) =>
  folders.flatMap((folder) => names.split(/\s+/).map((name) => `${folder}/${name}`.replace(/^\.\//, '')));

/** What tools look for in the home folder: their settings, toolchains, browsers and downloads. */
const TOOLS = [
  ...below(
    ['.'],
    `.gitconfig .npmrc .yarnrc .yarnrc.yml .tool-versions .node-version .nvmrc .python-version .mavenrc
    .asdf .nvm .fnm .volta .nodenv .proto .bun .deno .pyenv .rbenv .sdkman .jenv .goenv .rustup .cargo
    .m2 .gradle go sdk .yarn .docker .local/bin .local/lib Library/Python`,
  ),
  ...below(
    ['.cache', 'Library/Caches', 'AppData/Local'],
    'ms-playwright puppeteer Cypress selenium go-build node mongodb-binaries prisma pypoetry uv pip mise deno',
  ),
  ...below(['.config', 'Library/Application Support'], 'git go mise pnpm pypoetry uv pip'),
  ...below(['.local/share', '.local/state'], 'mise fnm pnpm uv pypoetry virtualenvs'),
];

/** A trial's home folder: empty, but for what tools need. Their files are copies, and their folders links. */
export function homeTree(): FolderEntry {
  return TOOLS.reduce((tree, name) => {
    const path = inRealHome(name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return tree;
    return withEntry(tree, name.split('/'), stats.isFile() ? { kind: 'file', from: path } : linkTo(path));
  }, folderOf());
}

/** Beside its numbered browsers, Playwright keeps a list of those that run. A trial needs its own. */
function linkTo(path: string): Entry {
  if (!path.endsWith('ms-playwright')) return { kind: 'link', to: path };
  const browsers = readdirSync(path).filter((name) => /-\d+$/.test(name));
  return folderOf(browsers.map((name) => [name, { kind: 'link', to: join(path, name) }]));
}

/** The variables that make these a command's home and temporary folder. */
export function ownFolders(home: string, tmp: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.keys(XDG_FOLDERS).map((name) => [name, undefined])),
    // `npx` and `npm run` pass on the real home's, and each start of npm writes a new log there.
    npm_config_cache: undefined,
    // Nx would write the copy's graph over the workspace's, and keeps its sockets in a fixed folder.
    ...Object.fromEntries(NX_FOLDERS.map((name) => [name, undefined])),
    NX_SOCKET_DIR: join(tmp, 'nx'),
    ...{ HOME: home, TMPDIR: tmp, TMP: tmp, TEMP: tmp },
    ...(process.platform === 'win32' && {
      USERPROFILE: home,
      APPDATA: join(home, 'AppData/Roaming'),
      LOCALAPPDATA: join(home, 'AppData/Local'),
    }),
  };
}

function inRealHome(name: string): string {
  for (const [variable, folder] of Object.entries(XDG_FOLDERS)) {
    const moved = process.env[variable];
    if (moved && name.startsWith(`${folder}/`)) return join(moved, name.slice(folder.length));
  }
  return join(process.env['HOME'] ?? homedir(), name);
}
