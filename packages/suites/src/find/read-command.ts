import { posix } from 'node:path';
import {
  inFolder,
  parseCommands,
  type Folder,
  type SimpleCommand,
  type Suite,
  type Word,
} from '@codedecay/core';
import { isProgram } from '../runners/flags';
import { testRunners } from '../runners/registry';
import type { Invocation, TestRunner } from '../runners/test-runner';
import { isPackageManager, unwrap } from './launchers';
import { namesBuild, namesOtherWork } from '../runners/names';
import { readScriptCall } from './scripts';

/** One command of a line that starts a test runner, with what the commands before it have set. */
export interface TestStep
  extends Omit<Invocation, 'env'>, Pick<Suite, 'before' | 'launcher' | 'start' | 'env'> {
  runner: TestRunner;
  cwd: string;
}

/** What the commands so far leave to the next one. */
interface Shell extends Pick<Suite, 'launcher' | 'env'> {
  folder: Folder;
  before: { cwd: string; text: string }[];
  measurer?: Word[];
  /** The scripts that are being read, to end a circle. */
  scripts: string[];
}

const BUILDERS = [
  'tsup',
  'tsdown',
  'rollup',
  'babel',
  'swc',
  'esbuild',
  'webpack',
  'unbuild',
  'graphql-codegen',
];
const BUILD_SUBCOMMANDS = ['build', 'generate', 'sync', 'prepare', 'compile'];

/** The test steps of a shell line that runs in `folder`, following the package scripts that it starts. */
export function readLine(line: string, folder: Folder): TestStep[] {
  return stepsOfLine(line, { folder, env: {}, launcher: [], before: [], scripts: [] });
}

/** The same for a package script, with its `pre` script. */
export function readScript(name: string, folder: Folder): TestStep[] {
  return stepsOfScript(name, [], { folder, env: {}, launcher: [], before: [], scripts: [] });
}

function stepsOfScript(name: string, args: string[], outer: Shell): TestStep[] {
  const { scripts } = outer.folder.manifest;
  if (outer.scripts.includes(name) || !scripts[name]) return [];
  const shell = { ...outer, before: [...outer.before], scripts: [...outer.scripts, name] };
  stepsOfLine(scripts[`pre${name}`] ?? '', { ...shell });
  return stepsOfLine([scripts[name], ...args].join(' '), shell);
}

function stepsOfLine(line: string, shell: Shell): TestStep[] {
  const commands = parseCommands(line);
  if ('error' in commands) return [];
  // Where a step may or may not run, we cannot tell that the tests need it.
  const isChain = !/\|\||(?<![&>])&(?!&)|\b(if|for|while|case)\s/.test(line);
  return commands.flatMap((command) =>
    stepsOfCommand(command, shell, isChain && command.shells.length === 0),
  );
}

function stepsOfCommand(command: SimpleCommand, shell: Shell, alwaysRuns: boolean): TestStep[] {
  const { folder } = shell;
  const { words, ...own } = unwrap(command, (inner) => recognize(inner, folder) !== undefined);
  const [program, ...rest] = words;
  const inner: Shell = {
    ...shell,
    env: { ...shell.env, ...own.env },
    launcher: [...shell.launcher, ...own.launcher],
    measurer: own.measurer ?? shell.measurer,
  };
  const keepAsStep = () => alwaysRuns && shell.before.push({ cwd: folder.root, text: textOf(command) });

  const call = readScriptCall(words, folder);
  if (call) {
    const steps = call.names
      .filter((name) => !namesOtherWork(name))
      .flatMap((name) => stepsOfScript(name, call.args, inner));
    if (steps.length === 0 && call.names.length > 0 && call.names.every(namesBuild)) keepAsStep();
    return steps;
  }
  // Yarn, pnpm and Bun also start a package's binary by its name.
  const binary = isPackageManager(program) ? rest.slice(rest[0]?.value === 'run' ? 1 : 0) : [];
  const found =
    recognize(words, folder) ?? (binary[0]?.value.startsWith('-') ? undefined : recognize(binary, folder));
  if (found) return [{ ...toStep(found, words, inner), start: own.start }];

  if (isProgram(program, 'sh', 'bash') && rest[0]?.value === '-c')
    return stepsOfLine(rest[1]?.value ?? '', inner);
  if (isProgram(program, 'cd') && rest[0] && !rest[0].isDynamic) {
    shell.folder = folder.at(folder.relative(rest[0].value).replace(/\/$/, ''));
  } else if (program?.value === 'export') {
    const exported = unwrap(
      { ...command, words: [{ ...program, value: 'env' }, ...rest, program] },
      () => false,
    );
    Object.assign(shell, {
      env: { ...shell.env, ...exported.env },
      launcher: [...shell.launcher, ...exported.launcher],
    });
  } else if (builds(words)) keepAsStep();
  return [];
}

function recognize(words: Word[], folder: Folder): (Invocation & { runner: TestRunner }) | undefined {
  for (const runner of testRunners) {
    const invocation = runner.recognize(words, folder);
    if (invocation) return { ...invocation, runner };
  }
  return undefined;
}

function toStep(found: Invocation & { runner: TestRunner }, words: Word[], shell: Shell): TestStep {
  const cwd = found.cwd ?? shell.folder.root;
  // Only a package manager sets these, and the step runs without one.
  const unknown = words.find(({ value, isDynamic }) => isDynamic && /\$\{?npm_/.test(value));
  return {
    ...found,
    cwd,
    env: { ...shell.env, ...found.env },
    launcher: shell.launcher,
    before: shell.before.map((step) => inFolder(posix.relative(cwd, step.cwd), step.text)),
    options: shell.measurer
      ? { ...found.options, measurer: shell.measurer.map(({ value }) => value) }
      : found.options,
    problem: found.problem ?? (unknown && `it passes ${unknown.value}, which only the package manager sets`),
  };
}

/** Linters and type checks before the tests are left out: they are other checks, with other verdicts. */
function builds([program, ...rest]: Word[]): boolean {
  const args = rest.map(({ value }) => value);
  if (isProgram(program, 'tsc')) return !args.some((arg) => /^--(noEmit|emitDeclarationOnly)/i.test(arg));
  if (isProgram(program, 'vite', 'nuxt', 'nuxi', 'svelte-kit', 'prisma', 'astro', 'lingui'))
    return BUILD_SUBCOMMANDS.includes(args[0] ?? '');
  return isProgram(program, ...BUILDERS) || program?.value === '.';
}

function textOf({ words, assignments }: SimpleCommand): string {
  const variables = Object.entries(assignments).map(([name, { text }]) => `${name}=${text}`);
  return [...variables, ...words.map(({ text }) => text)].join(' ');
}
