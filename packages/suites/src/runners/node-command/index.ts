import { join, posix } from 'node:path';
import { looksLikeUnitTest, readText, referencedFiles, shellCommand } from '@codedecay/core';
import type { CommandResult, Folder, Suite, TestResult, Word } from '@codedecay/core';
import { measuredByC8, prepareC8, readC8 } from '../c8';
import { isProgram, readFlags } from '../flags';
import type { Invocation, SuiteRun, TestRunner } from '../test-runner';
import { countTests, readTap } from './output';
import { INTERPRETER_FLAGS, INTERPRETERS, PROGRAMS } from './programs';

const OUTPUT = 'output.txt';
const TEST_SCRIPT = /^(tests?|spec)([.-][\w.-]+|\/[\w.-]*)?$/;
/** Scripts that serve the tests, or that start something else. */
const OTHER_SCRIPT =
  /(^|\/)(scripts?|tools?|bin|node_modules)\/|(^|[/._-])(setup|teardown|build|prepare|clean|gen|generate|seed|server|lint|bench|e2e)[/._-]/;
const CAN_FAIL = /\b(assert|expect|should|throw|process\.exit)/;

/** It takes what no other runner does, so it comes last in the registry. */
export const nodeCommand: TestRunner = {
  name: 'node-command',
  title: 'Node',
  ...measuredByC8,

  recognize([word, ...words], folder) {
    const interpreter = INTERPRETERS.find((name) => isProgram(word, name));
    if (interpreter) return readScript(interpreter, words, folder);
    const [program, known] = Object.entries(PROGRAMS).find(([name]) => isProgram(word, name)) ?? [];
    if (!program || !known) return undefined;
    const { flags, operands, valuesOf } = readFlags(words, known.flags);
    const config =
      valuesOf('config', 'rcfile').at(-1)?.value ?? (known.config && folder.find(known.config)[0]);
    return {
      args: flags,
      configFile: config && folder.relative(config),
      options: { program, operands: operands.map(({ text }) => text) },
    };
  },

  packages: (suite, folder, coverage) => [
    ...(programOf(suite) in PROGRAMS ? [programOf(suite)] : []),
    ...measuredByC8.packages(suite, folder, coverage),
  ],

  canSelect: (suite) => PROGRAMS[programOf(suite)]?.takesFiles ?? false,
  currentTestFile: (suite) => PROGRAMS[programOf(suite)]?.currentTestFile,
  prepare: prepareC8,

  command({ suite, folder, only, args }) {
    const program = shellCommand([programOf(suite), ...(PROGRAMS[programOf(suite)]?.ours?.(folder) ?? [])]);
    const operands = only
      ? shellCommand(only.map((file) => posix.relative(suite.cwd, file)))
      : (suite.options?.['operands'] ?? []);
    return [program, suite.args, operands, shellCommand(args)].flat().join(' ').trim();
  },

  handCommand: (suite, files) =>
    [
      programOf(suite),
      suite.args,
      files.length > 0 ? shellCommand(files) : (suite.options?.['operands'] ?? []),
    ]
      .flat()
      .join(' '),
  stdoutFile: OUTPUT,
  read(run, result, context) {
    const shown = testsShown(run, result);
    return shown && { ...shown, ...readC8(run, context) };
  },
};

function programOf({ options }: Suite): string {
  return String(options?.['program']);
}

/** Takes `node test.js`, and leaves `node scripts/build.js`. */
function readScript(program: string, words: Word[], folder: Folder): Invocation | undefined {
  const { operands, valuesOf } = readFlags(words, INTERPRETER_FLAGS);
  const [operand] = operands;
  if (!operand || valuesOf('eval', 'e', 'print', 'p').length > 0) return undefined;
  const path = posix.normalize(operand.value);
  if (OTHER_SCRIPT.test(path) || !(TEST_SCRIPT.test(path) || looksLikeUnitTest(path))) return undefined;

  const at = words.indexOf(operand);
  const file = ['', '.js', '.ts', '/index.js', '/index.ts'].find((ending) => folder.isFile(path + ending));
  return {
    args: readFlags(words.slice(0, at), INTERPRETER_FLAGS).flags,
    options: {
      program,
      operands: words.slice(at).map(({ text }) => text),
      script: folder.relative(path + (file ?? '')),
    },
  };
}

/** Nothing comes back where the output does not say whether a test ran. */
function testsShown(run: SuiteRun, result: CommandResult): { tests?: TestResult[] } | undefined {
  const script = run.suite.options?.['script'] as string | undefined;
  const output = readText(join(run.out, OUTPUT));
  const tap = readTap(output);
  if (tap) return { tests: tap.map((test) => ({ ...test, file: fileOf(test, run) })) };
  const count = countTests(output);
  if (count !== undefined) return count > 0 || result.exitCode !== 0 ? {} : { tests: [] };
  if (!script) return undefined;

  // A script without a framework is one test, provided that anything in it can fail.
  const { workspace } = run.folder;
  const test = { name: script, file: script };
  if (result.exitCode !== 0) return { tests: [{ ...test, status: 'failed', message: result.stderr }] };
  const isSupport = (file: string) =>
    file === script || /test|spec/.test(posix.relative(run.suite.cwd, file));
  const canFail = referencedFiles(workspace, [script])
    .filter(isSupport)
    .some((file) => CAN_FAIL.test(workspace.read(file) ?? ''));
  return { tests: canFail ? [{ ...test, status: 'passed' }] : [] };
}

/** TAP has no place for a test's file, but tap names each test after one, and AVA names a broken one. */
function fileOf({ name }: TestResult, { suite, folder, only }: SuiteRun): string | undefined {
  const named = name.split(/[\s,]+/).find((word) => /\.[cm]?[jt]sx?$/.test(word) && folder.isFile(word));
  if (only?.length === 1) return only[0];
  return (suite.options?.['script'] as string | undefined) ?? (named && folder.relative(named));
}
