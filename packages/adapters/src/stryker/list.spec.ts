import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { Lanes } from '@codedecay/trials';
import { listMutants } from './list';

async function listedWith(parserPlugin, text) {
  const folder = new Folder(
    createWorkspace({
      'package.json': {},
      'babel.config.js': `module.exports = { plugins: [() => ({ manipulateOptions: (_, parser) => parser.plugins.push('${parserPlugin}') })] };`,
      'a.js': text,
    }).root,
  );
  const { mutants } = await Lanes.use(folder.path(), (lanes) =>
    listMutants({ folder, engine: { lanes } }, { skipArid: true }, { 'a.js': [[1, 1]] }),
  );
  return mutants.map(({ file, replacement }) => `${file}: ${replacement}`);
}

it("lists the mutants of JavaScript beside a Babel config that clashes with Stryker's settings", async () => {
  expect(await listedWith('decorators-legacy', 'use(<b>{a + 1}</b>).done;')).toEqual(['a.js: a - 1']);
});

it("reads a dialect with the user's Babel config", async () => {
  expect(await listedWith('flow', 'const b: ?number = a + 1;')).toEqual(['a.js: a - 1']);
});
