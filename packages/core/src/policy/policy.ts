import { basename, resolve } from 'node:path';
import type { Safety } from '../config/schema';
import { parseCommands, type SimpleCommand, type Word } from './commands';
import { deletionHarm } from './deletion';
import { harmOf, leadingOperands } from './rules';

export interface PolicyContext {
  workspaceRoot: string;
  cwd: string;
  safety: Safety;
}

/** Programs that run the command in their arguments. */
const WRAPPERS = new Set(
  'env sudo doas time timeout nice nohup setsid stdbuf command exec xargs cross-env dotenv corepack npx pnpx bunx npm pnpm yarn bun uvx pipx c8 nyc'.split(
    ' ',
  ),
);
const WRAPPER_FILLER = /^(exec|dlx|x|workspaces?|foreach|recursive|\d+[smh]?|\w+=.*)$/;
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'npx', 'npm', 'pnpm']);
const DELETERS = new Set(['rm', 'rmdir', 'rimraf', 'unlink']);
const UNKNOWN_FILES: Word = { value: 'the files that it is given', text: '', isDynamic: true };

/** Why the policy blocks a command, or nothing when it may run. It guards against accidents, not attacks. */
export function refusalOf(
  command: string,
  { workspaceRoot, cwd, safety }: PolicyContext,
): string | undefined {
  if (safety.capabilityPolicy.sandbox === 'required') {
    return 'Blocked: safety.capabilityPolicy.sandbox is "required", and there is no sandbox. Set it to "best-effort".';
  }
  const harm = harmOfLine(command, cwd, workspaceRoot);
  if (harm) return `Blocked: ${harm}. Take it out of the CodeDecay config, and run it as a step of its own.`;
  const unlisted = firstUnlisted(command, safety);
  return (
    unlisted &&
    `Blocked: "${unlisted}" is not among the commands in safety.capabilityPolicy.allow. Add it there.`
  );
}

function harmOfLine(line: string, start: string | undefined, workspaceRoot: string): string | undefined {
  const commands = parseCommands(line);
  if ('error' in commands) return `the command is not valid shell syntax (${commands.error})`;

  const folders = new Map<number, string | undefined>([[0, start]]);
  for (const { words, shells } of commands) {
    const cwd = folders.get(shells.findLast((shell) => folders.has(shell)) ?? 0);
    const harm = harmOfWords(words, cwd, workspaceRoot);
    if (harm) return harm;
    if (['cd', 'pushd', 'popd'].includes(words[0]?.value ?? '')) {
      const [, target] = words;
      const isKnown = cwd && target && !target.isDynamic && !/^[~-]/.test(target.value);
      folders.set(shells.at(-1) ?? 0, isKnown ? resolve(cwd, target.value) : undefined);
    }
  }
  return undefined;
}

function harmOfWords(
  [name, ...rest]: Word[],
  cwd: string | undefined,
  workspaceRoot: string,
): string | undefined {
  if (!name) return undefined;
  const program = basename(name.value)
    .toLowerCase()
    .replace(/@.*|\.(exe|cmd)$/, '');
  const args = rest.map(({ value }) => value);

  const own =
    harmOf(program, args) ??
    firstOf(deletedBy(program, rest), (target) => deletionHarm(target, cwd, workspaceRoot));
  if (own) return `"${[name.value, ...args].join(' ')}" ${own}`;
  return (
    firstOf(scriptsIn(program, args), (script) => harmOfLine(script, cwd, workspaceRoot)) ??
    firstOf(wrappedBy(program, rest), (words) => harmOfWords(words, cwd, workspaceRoot))
  );
}

function deletedBy(program: string, args: Word[]): Word[] {
  if (DELETERS.has(program)) return args.filter(({ value }) => !value.startsWith('-'));
  if (program !== 'find' || !args.some(({ value }) => value === '-delete' || DELETERS.has(value))) return [];
  const roots = args.slice(
    0,
    Math.max(
      0,
      args.findIndex(({ value }) => value.startsWith('-')),
    ),
  );
  return roots.length > 0 ? roots : [UNKNOWN_FILES];
}

function scriptsIn(program: string, args: string[]): string[] {
  if (program === 'eval') return [args.join(' ')];
  return SHELLS.has(program) ? args.filter((_, at) => /^(-[a-z]*c|--call)$/.test(args[at - 1] ?? '')) : [];
}

function wrappedBy(program: string, words: Word[]): Word[][] {
  if (!WRAPPERS.has(program)) return [];
  const args = words.map(({ value }) => value);
  // `yarn workspace api publish` is `yarn publish`, run elsewhere.
  if (args[0] === 'workspace')
    return [[{ value: program, text: program, isDynamic: false }, ...words.slice(2)]];
  const isFiller = (at: number) => WRAPPER_FILLER.test(args[at] ?? '');
  return leadingOperands(args, isFiller).map((at) => [
    ...words.slice(at),
    ...(program === 'xargs' ? [UNKNOWN_FILES] : []),
  ]);
}

/** The first command of the line that the allow-list does not admit. */
function firstUnlisted(line: string, { capabilityPolicy }: Safety): string | undefined {
  const rules = capabilityPolicy.allow.filter(({ capability }) => capability === 'command.execute');
  if (rules.length === 0 || rules.some(({ commands }) => !commands)) return undefined;
  const entries = rules.flatMap(({ commands }) => commands ?? []).map(commandsOf);
  const commands = commandsOf(line);

  // An entry of several commands admits that same sequence, and none of its parts alone.
  for (let at = 0; at < commands.length;) {
    const lengths = entries.filter((entry) => admits(entry, commands.slice(at))).map(({ length }) => length);
    if (lengths.length === 0) return commands[at]?.words.map(({ value }) => value).join(' ');
    at += Math.max(...lengths);
  }
  return undefined;
}

function commandsOf(line: string): SimpleCommand[] {
  const commands = parseCommands(line);
  return 'error' in commands ? [] : commands;
}

function admits(entry: SimpleCommand[], commands: SimpleCommand[]): boolean {
  const startsAlike = (allowed: SimpleCommand, command?: SimpleCommand) =>
    command !== undefined &&
    Object.keys(command.assignments).every((name) => name in allowed.assignments) &&
    allowed.words.every(({ value }, at) => value === command.words[at]?.value);
  return entry.length > 0 && entry.every((allowed, at) => startsAlike(allowed, commands[at]));
}

function firstOf<Item>(items: Item[], harmOfItem: (item: Item) => string | undefined): string | undefined {
  return items.map(harmOfItem).find(Boolean);
}
