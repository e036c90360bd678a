import { posix } from 'node:path';
import { literalWord, type Word } from '@codedecay/core';

/** What follows a flag: nothing but `true` or `false`, one value, perhaps one, or all up to the next flag. */
type Arity = 'switch' | 'value' | 'optional' | 'list';

/** Flags are named without dashes and in camel case, separated by spaces. `a.*` stands for all below `a`. */
export interface FlagTable {
  /** Flags that ours replace, or that would make a run depend on git, watch, or rewrite files. */
  dropped: Partial<Record<Arity, string>>;
  /** Other flags that take values, as far as a value must not be taken for an operand. */
  kept?: Partial<Record<Arity, string>>;
  /** Words such as `run`, which may stand after flags. */
  subcommands?: string[];
  /** What follows any other flag after the subcommand. By default, nothing. */
  unknown?: Arity;
}

export interface ReadFlags {
  /** What is kept, as shell text. */
  args: string[];
  /** The same without the operands, and the operands alone. */
  flags: string[];
  operands: Word[];
  subcommand?: string;
  /** The values that a flag was given, dropped or kept. */
  valuesOf(...names: string[]): Word[];
}

export function readFlags(words: Word[], table: FlagTable): ReadFlags {
  const { dropped, kept = {}, subcommands = [], unknown } = table;
  const values: { name: string; word: Word }[] = [];
  const [args, flags, operands]: [string[], string[], Word[]] = [[], [], []];
  let subcommand: string | undefined;
  let followsDropped = false;

  const pending = [...words];
  for (let word; (word = pending.shift());) {
    if (!isFlag(word)) {
      if (!subcommand && operands.length === 0 && subcommands.includes(word.value)) subcommand = word.value;
      else {
        // With the dropped flag gone, a list before it would swallow the operand.
        args.splice(followsDropped ? operands.length : args.length, 0, word.text);
        operands.push(word);
      }
      continue;
    }
    const [flag = '', inline] = word.value.split(/=(.*)/s, 2);
    const name = flag
      .replace(/^--?(no-)?/, '')
      .replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    const droppedAs = arityIn(dropped, name);
    const arity = droppedAs ?? arityIn(kept, name) ?? (subcommand ? unknown : undefined) ?? 'switch';
    const own = pending.splice(0, countValues(arity, inline !== undefined, pending, subcommands));
    if (inline !== undefined) values.push({ name, word: { ...word, value: inline } });
    values.push(...own.map((value) => ({ name, word: value })));
    followsDropped = droppedAs !== undefined || flag === '--';
    if (!followsDropped)
      for (const list of [args, flags]) list.push(word.text, ...own.map(({ text }) => text));
  }
  const valuesOf = (...names: string[]) =>
    values.filter(({ name }) => names.includes(name)).map(({ word }) => word);
  return { args, flags, operands, subcommand, valuesOf };
}

/** Whether a word starts a program, by its name or by the path of its script. */
export function isProgram(word: Word | undefined, ...names: string[]): boolean {
  const path = word?.value.replace(/\.([cm]?js|cmd|exe)$/, '') ?? '';
  // A package's script need not have its name, as in `node_modules/vitest/dist/cli.js`.
  const owner = /.*node_modules\/([^/]+)\/(.+\/)?cli[\w-]*$/.exec(path)?.[1];
  return names.includes(owner ?? posix.basename(path));
}

/** An executor's options as the flags that they stand for. */
export function optionsAsFlags(options: Record<string, unknown>, prefix = '--'): Word[] {
  return Object.entries(options).flatMap(([name, given]) =>
    [given ?? []].flat().flatMap((value): Word[] => {
      if (typeof value === 'object')
        return optionsAsFlags(value as Record<string, unknown>, `${prefix}${name}.`);
      return [literalWord(value === true ? `${prefix}${name}` : `${prefix}${name}=${value}`)];
    }),
  );
}

function isFlag({ value }: Word): boolean {
  return /^-./.test(value);
}

function arityIn(section: FlagTable['dropped'], name: string): Arity | undefined {
  const matches = (entry: string) =>
    entry === name || (entry.endsWith('*') && name.startsWith(entry.slice(0, -1)));
  return (Object.keys(section) as Arity[]).find((arity) => section[arity]?.split(/\s+/).some(matches));
}

function countValues(arity: Arity, hasInline: boolean, rest: Word[], subcommands: string[]): number {
  const nextFlag = rest.findIndex(isFlag);
  const available = nextFlag < 0 ? rest.length : nextFlag;
  if (arity === 'list') return available;
  if (hasInline || available === 0) return 0;
  const next = rest[0]?.value ?? '';
  if (arity === 'switch') return Number(next === 'true' || next === 'false');
  return Number(arity === 'value' || !subcommands.includes(next));
}
