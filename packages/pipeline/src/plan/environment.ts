import type { KeyedCheck, Folder } from '@codedecay/core';
import { parse } from 'dotenv';
import { expand } from 'dotenv-expand';

const GENERAL_FILES = ['.env.local', '.local.env', '.env'];
/** The files that Nx loads for a `test` task, the first of them winning. */
const TEST_FILES = ['.env.test.local', '.env.test', '.test.local.env', '.test.env', ...GENERAL_FILES];

/** The variables that a check gets on top of ours. Nx loads no `.env` file for a task in a batch. */
export function environmentOf(check: KeyedCheck, workspace: Folder): Record<string, string> {
  if (!check.runsTests || !workspace.has('nx.json') || process.env['NX_LOAD_DOT_ENV_FILES'] === 'false')
    return check.testEnv;

  const read = (folders: Folder[], files: string[]): Record<string, string> =>
    Object.assign(
      {},
      ...folders
        .flatMap((folder) =>
          files.filter((file) => folder.has(file)).map((file) => parse(folder.read(file) ?? '')),
        )
        .reverse(),
    );
  const loaded = read([workspace.at(check.root), workspace], TEST_FILES);
  // Listing our own variables is slow, and most projects have no such file.
  if (Object.keys(loaded).length === 0) return check.testEnv;
  // The shell's variables win over files, but Nx itself has loaded the root's general files into ours.
  const fromRoot = read([workspace], GENERAL_FILES);
  const shell = Object.fromEntries(
    Object.entries(process.env).filter(([name, value]) => fromRoot[name] !== value),
  ) as Record<string, string>;
  const parsed = Object.fromEntries(Object.entries(loaded).filter(([name]) => !(name in shell)));
  return { ...expand({ parsed, processEnv: shell }).parsed, ...check.testEnv };
}

/** The names that a list stands for. As in Turborepo, `*` is any text, a leading `!` leaves out, and `\` escapes both. */
export function variableNames(entries: string[]): string[] {
  const matching = (pattern: string) => {
    const source = pattern.replace(/\\[*!]|\W/g, (part) => (part === '*' ? '.*' : `\\${part.at(-1)}`));
    const expression = new RegExp(`^${source}$`);
    return Object.keys(process.env).filter((name) => expression.test(name));
  };
  const leftOut = entries
    .filter((entry) => entry.startsWith('!'))
    .flatMap((entry) => matching(entry.slice(1)));
  return entries
    .filter((entry) => !entry.startsWith('!'))
    .flatMap((entry) =>
      /[*\\]/.test(entry)
        ? matching(entry)
            .filter((name) => !leftOut.includes(name))
            .sort()
        : entry,
    );
}
