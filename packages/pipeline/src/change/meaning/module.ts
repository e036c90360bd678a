import { posix } from 'node:path';
import { isInSourceTest, lazy, parseScript, rangeOf, type SyntaxNode } from '@codedecay/core';
import { isDeclaration, nameOf, namesUsedIn, withoutExport } from './declarations';
import type { Shape, Shaper } from './shape';

/** A name that a module takes from another. One that it only passes on is called `export NAME`. */
export interface Import {
  /** As it is written. */
  path: string;
  imported: string;
  line: number;
  /** A statement that brings in this name alone. */
  statement: string;
  isType?: boolean;
}

/** One version of a script. */
export interface Module {
  file: string;
  text: string;
  statements: SyntaxNode[];
  /** Its statements and directives, less the imports of names and its in-source tests. */
  shapes: Shape[];
  imports: Map<string, Import>;
  /** Its top-level declarations, types among them, by name. */
  declared: Map<string, SyntaxNode>;
  /** Where a name comes from, as `file#name`. */
  originOf(name: string): string | undefined;
  uses(name: string): boolean;
  /** The comments that tools act on. */
  pragmas: string[];
}

const PRAGMA = /@jsx\w*\s+\S+|@vite-ignore|webpack[A-Z]\w+:.*/g;

/** A file as an import names it. */
export function moduleIdOf(file: string): string {
  return file.replace(/\.[cm]?[jt]sx?$/, '').replace(/(^|\/)index$/, '') || '.';
}

/** `follow` gives the id that a module of this version has today. */
export function readModule(
  file: string,
  text: string,
  shaper: Shaper,
  follow = (id: string) => id,
): Module | undefined {
  const tree = parseScript(file, text);
  if (!tree) return undefined;
  const { body, directives, interpreter } = tree.program;
  const locate = (path: string) =>
    path.startsWith('.')
      ? follow(moduleIdOf(posix.join(posix.dirname(file), path)))
      : path.replace(/^node:/, '');
  const imports = new Map(body.flatMap((node) => importsOf(node) ?? []));
  const code = body.filter((node) => !importsOf(node) && !isInSourceTest(node));
  const declarations = code.map(withoutExport).filter(isDeclaration);
  const declared = new Map(declarations.map((node) => [nameOf(node) ?? '', node]));
  const used = lazy(() => new Set(code.flatMap((node) => [...namesUsedIn(node)])));

  function originOf(name: string): string | undefined {
    const { path, imported } = imports.get(name) ?? {};
    if (path === '' && imported) return originOf(imported);
    if (path) return `${locate(path)}#${imported}`;
    return declared.has(name) ? `${follow(moduleIdOf(file))}#${name}` : undefined;
  }
  return {
    file,
    text,
    statements: body,
    shapes: shaper.statementsOf(
      text,
      [...(interpreter ? [interpreter] : []), ...directives, ...code],
      locate,
    ),
    imports,
    declared,
    originOf,
    // A component's template uses names too.
    uses: (name) => name.startsWith('export ') || used().has(name) || !/\.[cm]?[jt]sx?$/.test(file),
    pragmas: (tree.comments ?? []).flatMap(({ value }) => value.match(PRAGMA) ?? []),
  };
}

/** Nothing comes back for a statement that does more than bring in or pass on names. */
function importsOf(node: SyntaxNode): [string, Import][] | undefined {
  const lineOf = (part: SyntaxNode) => rangeOf(part)[0];
  if (node.type === 'ImportDeclaration' && node.specifiers.length > 0) {
    const path = node.source.value;
    return node.specifiers.map((part) => {
      const { name } = part.local;
      const imported =
        part.type === 'ImportSpecifier'
          ? (nameOf(part.imported) ?? '')
          : part.type === 'ImportDefaultSpecifier'
            ? 'default'
            : '*';
      const isType = node.importKind === 'type' || ('importKind' in part && part.importKind === 'type');
      const clause = imported === '*' ? `* as ${name}` : `{ ${imported} as ${name} }`;
      const statement = `import ${isType ? 'type ' : ''}${clause} from ${JSON.stringify(path)};`;
      return [name, { path, imported, line: lineOf(part), statement, isType }];
    });
  }
  if (node.type === 'ExportAllDeclaration') return [];
  if (node.type === 'ExportNamedDeclaration' && !node.declaration) {
    return (node.exportKind === 'type' ? [] : node.specifiers).map((part) => {
      const imported = part.type === 'ExportSpecifier' ? part.local.name : '*';
      return [
        `export ${nameOf(part.exported)}`,
        { path: node.source?.value ?? '', imported, line: lineOf(part), statement: '' },
      ];
    });
  }
  if (node.type !== 'VariableDeclaration') return undefined;
  const each = node.declarations.map(({ id, init }) => (init ? requiredBy(id, init) : undefined));
  return each.every(Boolean) ? each.flatMap((some) => some ?? []) : undefined;
}

function requiredBy(id: SyntaxNode, init: SyntaxNode): [string, Import][] | undefined {
  const [call, member] =
    init.type === 'MemberExpression' && !init.computed ? [init.object, nameOf(init.property)] : [init];
  const [argument] =
    call.type === 'CallExpression' && nameOf(call.callee) === 'require' ? call.arguments : [];
  if (argument?.type !== 'StringLiteral') return undefined;
  const entry = (local: SyntaxNode, imported = '*'): [string, Import] => {
    const value = `require(${JSON.stringify(argument.value)})${imported === '*' ? '' : `.${imported}`}`;
    const name = nameOf(local) ?? '';
    return [
      name,
      { path: argument.value, imported, line: rangeOf(local)[0], statement: `const ${name} = ${value};` },
    ];
  };
  if (id.type === 'Identifier') return [entry(id, member)];
  if (id.type !== 'ObjectPattern' || member) return undefined;
  const parts = id.properties.map((part) =>
    part.type === 'ObjectProperty' && part.value.type === 'Identifier'
      ? entry(part.value, nameOf(part))
      : undefined,
  );
  return parts.every(Boolean) ? (parts as [string, Import][]) : undefined;
}
