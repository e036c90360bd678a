import { createPathResolver, Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { collectCoverage } from './collect';

/** Reads a report on `files` for the project `app`, whose tests get credit in `lib`. */
function collect(files) {
  const workspace = createWorkspace({
    ...Object.fromEntries(files.map((file) => [file, 'run()\n'])),
    'lcov.info': files.map((file) => `SF:${file}\nDA:1,1\nend_of_record\n`).join(''),
  });
  return collectCoverage({
    plan: { mode: 'reports', patterns: ['lcov.info'], areGuessed: false },
    folder: new Folder(workspace.root).at('app'),
    resolve: createPathResolver(workspace.root, 'app'),
    owns: (file) => file.startsWith('app/'),
    credits: (file) => file.startsWith('lib/'),
  });
}

it("keeps credited files apart from the check's own files and languages", async () => {
  const { coverage } = await collect(['app/a.js', 'lib/b.py', 'other/c.js']);
  expect(Object.keys(coverage.files)).toEqual(['app/a.js']);
  expect(Object.keys(coverage.credited)).toEqual(['lib/b.py']);
  expect(coverage.languages).toEqual(['javascript']);
});

it('takes a report on credited files alone as no evidence', async () => {
  await expect(collect(['lib/b.py'])).rejects.toThrow(
    "There is no data on this project's files in lcov.info",
  );
});
