import { normalize } from 'node:path';

/** There, commands run through `cmd.exe`. */
const IS_WINDOWS = process.platform === 'win32';

/**
 * The longest command that is sure to start. `cmd.exe` ends a line at 8191 characters, of which a package's
 * launcher needs some, and Linux ends an argument at 128 KiB.
 */
export const LONGEST_COMMAND_BYTES = IS_WINDOWS ? 7000 : 130_000;

/** Joins words into a command line in which each stays one literal word. */
export function shellCommand(words: string[]): string {
  return words.map(IS_WINDOWS ? quoteForCmd : quoteForSh).join(' ');
}

/** A command that runs in another folder, and leaves the shell where it was. */
export function inFolder(folder: string, command: string): string {
  if (normalize(folder) === '.') return command;
  const name = shellCommand([normalize(folder)]);
  return IS_WINDOWS ? `pushd ${name} && ${command} && popd` : `(cd ${name} && ${command})`;
}

export function withVariables(variables: Record<string, string>, command: string): string {
  const assignments = Object.entries(variables).map(([name, value]) =>
    IS_WINDOWS ? `set "${name}=${value}" &&` : `${name}=${quoteForSh(value)}`,
  );
  return [...assignments, command].join(' ');
}

function quoteForSh(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A program reads backslashes before a quote in pairs. `cmd.exe` expands `%name%` in quotes too, unless an empty text parts it. */
function quoteForCmd(word: string): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  return `"${word
    .replace(/(\\+)(?="|$)/g, '$1$1')
    .replaceAll('"', '""')
    .replaceAll('%', '%%cd:~,%')}"`;
}
