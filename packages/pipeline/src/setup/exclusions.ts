import { posix } from 'node:path';
import {
  fileKindOf,
  isUnder,
  languageOf,
  ownerFinder,
  unique,
  type Folder,
  type Project,
} from '@codedecay/core';

const NOT_THE_PRODUCT = /^(examples?|samples?|demos?|playgrounds?|docs?|docs?-site|website|scripts?)$/;
/** These names mean a docs site only at the top: `apps/site` may well be the product. */
const AT_THE_TOP = /^(site|www)$/;
const RELATIVE_IMPORT = /(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g;

/** The example, docs-site and script folders that hold source, have no tests, and that nothing else uses. */
export function foldersToExclude(workspace: Folder, projects: Project[]): string[] {
  const ownerOf = ownerFinder(projects);
  const kindOf = (file: string) => fileKindOf(file, ownerOf(file)?.root ?? '.');
  const code = workspace.files().filter((file) => languageOf(file) && kindOf(file) !== 'other');
  const imports = code.flatMap((file) =>
    [
      ...(languageOf(file) === 'javascript' ? (workspace.read(file) ?? '') : '').matchAll(RELATIVE_IMPORT),
    ].map(([, path = '']) => ({ from: file, to: posix.join(posix.dirname(file), path) })),
  );
  const roots = new Map(projects.map(({ name, root }) => [name, root]));
  const dependencies = projects.flatMap(({ root, dependencies }) =>
    dependencies.map((name) => ({ from: root, to: roots.get(name) ?? '' })),
  );

  /** A folder of which only a part is tested or used still has parts that are not. */
  function excludable(folder: string, around: string, levels: number): string[] {
    const files = code.filter((file) => isUnder(folder, file));
    if (files.length === 0) return [];
    const isUsed = [...imports, ...dependencies].some(
      ({ from, to }) => isUnder(folder, to) && !isUnder(around, from),
    );
    if (!isUsed && files.every((file) => kindOf(file) === 'source')) return [folder];
    const holdsProjects = levels > 0 && !ownerOf(folder)?.root.startsWith(folder);
    const parts = holdsProjects ? workspace.at(folder).subfolders() : [];
    return parts.flatMap((name) => excludable(`${folder}/${name}`, around, levels - 1));
  }

  const candidates = [
    ...workspace.subfolders().filter((name) => AT_THE_TOP.test(name)),
    ...unique(['.', ...roots.values()]).flatMap((root) =>
      [
        root,
        ...workspace
          .at(root)
          .subfolders()
          .map((name) => posix.join(root, name)),
      ].filter((folder) => NOT_THE_PRODUCT.test(posix.basename(folder))),
    ),
  ];
  const found = unique(candidates.flatMap((folder) => excludable(folder, folder, 2)));
  return found.filter((folder) => !found.some((other) => other !== folder && isUnder(other, folder))).sort();
}
