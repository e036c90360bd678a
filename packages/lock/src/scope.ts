import { posix } from 'node:path';
import {
  fileKindOf,
  isUnder,
  languageOf,
  listSome,
  ownerFinder,
  parseScript,
  rangeOf,
  splitLines,
  walk,
} from '@codedecay/core';
import type { Focus, LineRange } from '@codedecay/core';
import type { Workspace } from '@codedecay/pipeline';
import { insidePath } from './checkout';
import { Refusal, type LockRequest } from './request';

type Part = [file: string, range: LineRange];

export function isProductionCode({ projects }: Workspace): (file: string) => boolean {
  const ownerOf = ownerFinder(projects);
  return (file) => fileKindOf(file, ownerOf(file)?.root ?? '.') === 'source';
}

/** The lines that a scope stands for. */
export function resolveScope(workspace: Workspace, scope: LockRequest['scope']): Focus {
  const { root, folder } = workspace;
  const sources = folder.files().filter(isProductionCode(workspace));
  const textOf = (file: string) => folder.read(insidePath(root, file)) ?? '';
  const whole = (file: string): Part => [file, [1, Math.max(1, splitLines(textOf(file)).length)]];

  function under(given: string): Part[] {
    const path = insidePath(root, given);
    const files = sources.filter((file) => isUnder(path, file));
    if (files.length === 0)
      throw new Refusal(
        `There is no source file at "${given}". The scope is production code that git does not ignore.`,
      );
    return files.map(whole);
  }

  function selection(given: string): Part[] {
    const [, path, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/.exec(given) ?? [];
    if (!path) throw new Refusal(`The selection "${given}" is not of the form path:start-end.`);
    const [part] = under(path).filter(([file]) => file === insidePath(root, path));
    const range: LineRange = [Number(first), Number(last)];
    if (!part || range[0] < 1 || range[0] > range[1] || range[1] > part[1][1]) {
      throw new Refusal(
        `The selection "${given}" does not lie within one file's lines${part ? ` (1-${part[1][1]})` : ''}.`,
      );
    }
    return [[part[0], range]];
  }

  function declaration(name: string): Part[] {
    const found = [
      ...jvmFilesOf(name, sources).map(whole),
      ...sources
        .filter((file) => languageOf(file) === 'javascript')
        .flatMap((file) => classesIn(file, folder.read(file) ?? '', name)),
    ];
    if (found.length === 1) return found;
    throw new Refusal(
      found.length === 0
        ? `No source file declares the class "${name}".`
        : `The class "${name}" is declared in ${listSome(
            found.map(([file]) => file),
            10,
          )}. Use paths or selections to say which.`,
    );
  }

  const parts = [
    ...(scope.all ? ['.'] : (scope.paths ?? [])).flatMap(under),
    ...(scope.selections ?? []).flatMap(selection),
    ...(scope.classes ?? []).flatMap(declaration),
  ];
  const focus: Focus = {};
  for (const [file, range] of parts) (focus[file] ??= []).push(range);
  return focus;
}

/** A nested class lies in the file of the outermost one, whose name is the first to start with a capital. */
function jvmFilesOf(name: string, sources: string[]): string[] {
  const segments = name.split(/[.$]/);
  const outermost = segments.findIndex((segment) => /^[A-Z]/.test(segment));
  const path = segments.slice(0, outermost < 0 ? undefined : outermost + 1).join('/');
  return sources.filter(
    (file) => languageOf(file) === 'jvm' && `/${file}`.endsWith(`/${path}${posix.extname(file)}`),
  );
}

function classesIn(file: string, text: string, name: string): Part[] {
  const tree = text.includes(name) ? parseScript(file, text) : undefined;
  const parts: Part[] = [];
  if (tree)
    walk(
      tree.program,
      (node) =>
        void (
          node.type === 'ClassDeclaration' &&
          node.id?.name === name &&
          parts.push([file, rangeOf(node)])
        ),
    );
  return parts;
}
