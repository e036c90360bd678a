// Inside a package, an import may lead only to an earlier folder, and never in a circle. Types count too.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';

function resolveImport(from, specifier) {
  const path = join(dirname(from), specifier);
  return specifier.startsWith('.') ? [`${path}.ts`, join(path, 'index.ts')].find(existsSync) : undefined;
}

const known = new Map();

function importsOf(file) {
  if (!known.has(file)) {
    const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
    known.set(
      file,
      importedFiles.flatMap(({ fileName }) => resolveImport(file, fileName) ?? []),
    );
  }
  return known.get(file);
}

/** The files through which `from` comes to import `to`, if it does. */
function route(from, to, seen = new Set()) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const next of importsOf(from)) {
    const rest = route(next, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

export default {
  meta: { schema: [{ type: 'array', items: { type: 'string' } }] },
  create({ filename, options: [folders = []], report }) {
    const source = filename.slice(0, filename.lastIndexOf(`${sep}src${sep}`) + 4);
    const folderOf = (file) => relative(source, file).split(sep)[0];
    const check = ({ source: node }) => {
      const target = node && resolveImport(filename, node.value);
      if (!target) return;
      const [from, to] = [filename, target].map(folderOf);
      if (folders.includes(from) && folders.indexOf(to) > folders.indexOf(from))
        report({
          node,
          message: `${from} comes before ${to}, and may not import it. The order is ${folders.join(', ')}.`,
        });
      const circle = route(target, filename);
      if (circle)
        report({
          node,
          message: `This import leads back here: ${circle.map((file) => relative(source, file)).join(' > ')}.`,
        });
    };
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ExportAllDeclaration: check };
  },
};
