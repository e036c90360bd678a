import { posix } from 'node:path';
import { nameOf } from './declarations';
import type { Module } from './module';
import type { Move, Versions } from './moves';

const isEsm = ({ statements }: Module) =>
  statements.some(({ type }) => /^(Import|Export)\w+Declaration$/.test(type));

/** Lines that make each old file export, under the old names, the code that has left it. By the old file's path. */
export function bridgesOf(scripts: Versions[], moves: Move[]): Record<string, string> {
  const bridges: Record<string, string> = {};
  const add = (file: string, line: string) => (bridges[file] = `${bridges[file] ?? ''}\n${line}`);

  for (const { was, now } of scripts) {
    if (!was || !now || was.file === now.file || !/\.[cm]?[jt]sx?$/.test(was.file)) continue;
    const path = pathFrom(was, now);
    add(was.file, isEsm(now) ? `export * from ${path};` : `module.exports = require(${path});`);
    if (now.declared.has('default')) add(was.file, `export { default } from ${path};`);
  }
  for (const { from, to } of moves) {
    const [name = '', newName = ''] = [nameOf(from.shape.node), nameOf(to.shape.node)];
    const today = scripts.find(({ was }) => was === from.module)?.now;
    const isPassedOn =
      today?.imports.has(`export ${name}`) || (name === newName && today?.text.includes('export *'));
    if (isPassedOn || !exportsName(from.module, name) || !exportsName(to.module, newName)) continue;
    const path = from.module.file === to.module.file ? undefined : pathFrom(from.module, to.module);
    if (isEsm(to.module))
      add(from.module.file, `export { ${newName} as ${name} }${path ? ` from ${path}` : ''};`);
    else
      add(
        from.module.file,
        `module.exports.${name} = ${path ? `require(${path})` : 'module.exports'}.${newName};`,
      );
  }
  return bridges;
}

function exportsName(module: Module, name: string): boolean {
  const node = module.declared.get(name);
  const isWrapped = (statement: Module['statements'][number]) =>
    'declaration' in statement && statement.declaration === node;
  return (
    !isEsm(module) ||
    name === 'default' ||
    module.imports.has(`export ${name}`) ||
    module.statements.some(isWrapped)
  );
}

/** With the ending that the workspace's own imports of such a file have, as far as the module shows. */
function pathFrom(from: Module, to: Module): string {
  const path = `./${posix.relative(posix.dirname(from.file), to.file)}`;
  const written = [...from.imports.values(), ...to.imports.values()].find((one) =>
    one.path.startsWith('.'),
  )?.path;
  const ending = /\.[cm]?[jt]s$/.exec(written ?? '')?.[0] ?? '';
  return JSON.stringify(path.replace(/\.[cm]?tsx?$/, ending));
}
