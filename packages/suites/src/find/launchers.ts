import type { SimpleCommand, Word } from '@codedecay/core';
import { isProgram } from '../runners/flags';

/** A command with what stood in front of its program sorted out. */
export interface Launched {
  words: Word[];
  env: Record<string, string>;
  /** What has to stay in front, as shell text. */
  launcher: string[];
  /** `node` with its flags and the program's script, as shell text. */
  start?: string;
  /** The arguments of a `c8` or `nyc` that stood in front. */
  measurer?: Word[];
}

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
/** They prepare an environment, and then start the command after their own arguments. */
const WRAPPERS = [
  'dotenv',
  'dotenvx',
  'env-cmd',
  'doppler',
  'infisical',
  'op',
  'xvfb-run',
  'timeout',
  'nice',
];
/** Coverage tools, whose place we take. */
const MEASURERS = ['c8', 'nyc'];

export function isPackageManager(word?: Word): boolean {
  return isProgram(word, ...PACKAGE_MANAGERS);
}

/** `starts` tells whether some words are a command that we know, which is where a wrapper's arguments end. */
export function unwrap(command: SimpleCommand, starts: (words: Word[]) => boolean): Launched {
  const launched: Launched = { words: command.words, env: {}, launcher: [] };
  for (const [name, word] of Object.entries(command.assignments))
    assign(launched, name, word, `${name}=${word.text}`);

  for (let skip; (skip = launcherLength(launched, starts)) > 0;) launched.words = launched.words.slice(skip);
  return launched;
}

/** How many words the outermost launcher takes. What they say is noted in `launched`. */
function launcherLength(launched: Launched, starts: (words: Word[]) => boolean): number {
  const { words } = launched;
  const [program, second] = words;
  const firstAfter = (at: number, isWanted: (word: Word, at: number) => boolean) =>
    Math.max(
      0,
      words.findIndex((word, position) => position >= at && isWanted(word, position)),
    );
  const afterFlags = (at: number) => firstAfter(at, ({ value }) => !value.startsWith('-'));
  const innerCommand = () =>
    firstAfter(1, (word, at) => starts(words.slice(at)) || isProgram(word, 'node', ...PACKAGE_MANAGERS));

  if (isProgram(program, 'env', 'cross-env', 'time', 'exec', 'command')) {
    const length = firstAfter(1, ({ value }) => !/^\w+=/.test(value));
    for (const word of words.slice(1, length)) {
      const [name = '', value = ''] = word.value.split(/=(.*)/s, 2);
      assign(launched, name, { ...word, value }, word.text);
    }
    return length;
  }
  if (isProgram(program, 'npx', 'pnpx', 'bunx')) return afterFlags(1);
  if (isPackageManager(program) && ['exec', 'x'].includes(second?.value ?? '')) return afterFlags(2);
  if (isProgram(program, ...MEASURERS)) {
    const length = innerCommand();
    if (length > 0) launched.measurer = words.slice(0, length);
    return length;
  }
  if (isProgram(program, ...WRAPPERS)) {
    const length = innerCommand();
    launched.launcher.push(...words.slice(0, length).map(({ text }) => text));
    return length;
  }
  if (isProgram(program, 'node')) {
    // As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
    const length = firstAfter(
      1,
      ({ value }, at) => /node_modules\/|^\$\(/.test(value) && starts(words.slice(at)),
    );
    // The flags stay where they are, since `NODE_OPTIONS` takes only some of them.
    const start = words.slice(0, length + 1).map(({ text }) => text);
    if (length > 1) launched.start = start.join(' ');
    return length;
  }
  return 0;
}

function assign(launched: Launched, name: string, { value, isDynamic }: Word, text: string): void {
  // `NODE_OPTIONS="$NODE_OPTIONS --x"` only adds to a variable.
  const added = value.replace(new RegExp(`\\$\\{?${name}\\b\\}?`), '').trim();
  if (isDynamic && /[$`]/.test(added)) launched.launcher.push('env', text);
  else launched.env[name] = added;
}
