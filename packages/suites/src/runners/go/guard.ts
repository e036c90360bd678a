import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  CheckFailure,
  firstLine,
  lazy,
  readText,
  sha256,
  shellCommand,
  splitLines,
  unique,
  type Suite,
} from '@codedecay/core';
import type { SuiteContext } from '../../context';
import { stepsOf } from './modules';

export const REFUSAL = /permission denied/;

const SOURCES = ['guard', 'sockets'].map((name) => join(import.meta.dirname, `go-${name}.inside.go`));
const digest = lazy(() => sha256(SOURCES.map((path) => readText(path)).join()).slice(0, 12));
const WRITES =
  /\b(os|ioutil)\.(Remove|Rename|WriteFile|Create|OpenFile|OpenRoot|Truncate|Mkdir|CopyFS|Ch|Lchown|Link|Symlink|StartProcess)|[\w.] "(os|io\/ioutil)"(?<!import "[^"]*")|"(os\/exec|syscall|C|golang\.org\/x\/sys\/\w+)"/;
const FORMAT =
  '{{if not .Standard}}{{.Dir}}|{{join .GoFiles "/"}}/{{join .CgoFiles "/"}}|{{.ImportPath}}|{{join .Deps "|"}}{{end}}';

/** The program that runs a test binary under Landlock and seccomp, which only Linux has. */
export function guardIn(cache: string): string | undefined {
  return process.platform === 'linux' ? join(cache, `go-guard-${digest()}`) : undefined;
}

/** Go takes one `-exec`, which then leaves no place for the guard. */
export function hasOwnExec({ args }: Suite): boolean {
  return args.some((arg) => /^['"]?--?exec\b/.test(arg));
}

export async function buildGuard(suite: Suite, context: SuiteContext, cache: string): Promise<void> {
  const path = guardIn(cache);
  if (!path || existsSync(path)) return;
  mkdirSync(cache, { recursive: true });
  const draft = `${path}.${randomUUID()}`;
  const { exitCode, stderr } = await context.run(
    [...suite.launcher, shellCommand(['go', 'build', '-o', draft, ...SOURCES])].join(' '),
    { env: { ...suite.env, GOFLAGS: '', GO111MODULE: 'off' }, isUnlisted: true },
  );
  if (exitCode !== 0)
    throw new CheckFailure('missing-tool', `Go cannot build the guard for trials: ${firstLine(stderr)}`);
  renameSync(draft, path);
}

/** Where the system offers no guard: the workspace's files that share a test binary with a call that writes. */
export async function unguardedFiles(suite: Suite, context: SuiteContext, cache: string): Promise<string[]> {
  await buildGuard(suite, context, cache);
  const guard = !hasOwnExec(suite) && guardIn(cache);
  if (guard && (await context.run(shellCommand([guard]), { isUnlisted: true })).exitCode === 0) return [];

  const unguarded: string[] = [];
  const stdoutFile = join(context.scratch, 'dependencies.txt');
  for (const { folder, packages } of stepsOf(suite, context.folder.at(suite.cwd))) {
    const list = shellCommand(['go', 'list', '-deps', '-test', '-f', FORMAT]);
    const words = [...suite.launcher, list, suite.options?.['build'] ?? [], packages].flat();
    const options = { cwd: folder.path(), env: suite.env, stdoutFile, isUnlisted: true };
    const { exitCode, stderr } = await context.run(words.join(' '), options);
    if (exitCode !== 0)
      throw new CheckFailure(
        'no-evidence',
        `Go cannot list the packages in ${folder.root}: ${firstLine(stderr)}`,
      );
    const listed = splitLines(readText(stdoutFile)).map((line) => {
      const [path = '', files = '', name = '', ...dependencies] = line.split('|');
      const paths = files.split('/').flatMap((file) => (file ? join(path, file) : []));
      return {
        name,
        dependencies,
        paths,
        writes: lazy(() => paths.some((one) => WRITES.test(readText(one)))),
      };
    });
    for (const { dependencies } of listed.filter(({ name }) => name.endsWith('.test'))) {
      const linked = listed.filter(({ name }) => dependencies.includes(name));
      if (linked.some(({ writes }) => writes())) unguarded.push(...linked.flatMap(({ paths }) => paths));
    }
  }
  return unique(unguarded).flatMap((path) => context.resolve(path) ?? []);
}
