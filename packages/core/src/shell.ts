import { posix } from 'node:path';

/** Joins words into a command line in which each stays one literal word. */
export function shellCommand(words: string[]): string {
  return words.map(quote).join(' ');
}

/** A command that runs in another folder, and leaves the shell where it was. */
export function inFolder(folder: string, command: string): string {
  return posix.normalize(folder) === '.' ? command : `(cd ${quote(folder)} && ${command})`;
}

function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32'
    ? `"${word.replaceAll('"', '""')}"`
    : `'${word.replaceAll("'", `'\\''`)}'`;
}
