import { outsideInputs, type Folder, type Suite } from '@codedecay/core';

/** Root files that runners and their transformers find by themselves, without a config naming them. */
const IMPLICIT_ROOT_FILES =
  /^(package\.json|tsconfig(\.base)?\.json|babel\.config\.\w+|\.babelrc.*|\.swcrc|\.c8rc(\.json)?|\.nycrc.*)$/;
const OWN_CONFIG_FILES = /^(tsconfig.*\.json|babel\.config\.\w+|\.babelrc.*|.*\.swcrc|vite\.config\.\w+)$/;

/** What a JavaScript runner reads outside the folder that it runs in. */
export function scriptInputs({ start, args }: Suite, folder: Folder): string[] {
  const envFiles = [start, ...args].join(' ').matchAll(/--env-file[\w-]*[= ]['"]?([^\s'"]+)/g);
  return [
    ...[...envFiles].map(([, file = '']) => folder.relative(file)),
    ...folder.workspace.find(IMPLICIT_ROOT_FILES),
    ...outsideInputs(folder, folder.find(OWN_CONFIG_FILES)),
  ];
}
