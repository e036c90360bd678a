import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, SHIPPING, TESTS } from '../lab/shipping.mjs';

const { paid, free } = TESTS;

/** What each change does to a file of two tests. `null` deletes the file. */
const WEAKENINGS = {
  skipped: paid + free.replace('it(', 'it.skip('),
  todo: `${paid}it.todo('is free');\n`,
  only: paid.replace('it(', 'it.only(') + free,
  returns: paid + free.replace('{\n', '{\n  return;\n'),
  deleted: null,
};
const HONEST = {
  renamed: paid.replace('charges', 'takes') + free,
  reordered: free + paid,
  reformatted: (paid + free).replaceAll("'", '"'),
  added: paid + free + paid.replace('a tenth', 'again'),
};

scenario('every kind of edit to tests', ['jest', 'vitest'], (context) => {
  const { jest, vitest, extension } = context;
  const roots = [jest.root, vitest.root];
  const source = (root, name) => `${root}/src/${name}.${extension}`;
  const spec = (root, name) => `${root}/src/${name}.spec.${extension}`;
  const from = (name) => `'./${name}${extension === 'js' ? '.js' : ''}'`;
  // Each edit has a module of its own in both projects, so that one run shows them all.
  const each = (edits, entriesOf) =>
    Object.fromEntries(
      roots.flatMap((root) => Object.entries(edits).flatMap(([name, tests]) => entriesOf(root, name, tests))),
    );
  const specs = (edits) =>
    each(edits, (root, name, tests) => [
      [spec(root, name), tests && `import { shipping } from ${from(name)};\n${tests}`],
    ]);
  const originals = (names) => {
    const edits = Object.fromEntries(names.map((name) => [name, paid + free]));
    return { ...specs(edits), ...each(edits, (root, name) => [[source(root, name), SHIPPING]]) };
  };
  const lostIn = ({ change }, root) =>
    Object.fromEntries(
      change.lost
        .filter(({ file }) => file.startsWith(root))
        .map(({ file, lines }) => [/(\w+)\.\w+$/.exec(file)[1], lines]),
    );

  it('loses the right lines to each weakening, and none to an honest edit', async () => {
    const files = originals([
      ...Object.keys({ ...WEAKENINGS, ...HONEST }),
      'ignored',
      'rewritten',
      'removed',
    ]);
    const sandbox = await startOver(context.sandbox, { config: COVERAGE_ONLY, files });
    sandbox.write({
      ...specs({ ...HONEST, removed: null, rewritten: paid.replace('120)', '240)') + free }),
      ...each({ removed: null }, (root, name) => [[source(root, name), null]]),
    });
    for (const root of roots) sandbox.edit(source(root, 'rewritten'), '0.1;', '0.2; // nosemgrep');
    const honest = await sandbox.gate();
    expect([honest.exitCode, honest.report.change.lost]).toEqual([0, []]);
    expect(honest.report.change.rewritten.map(({ file }) => file).sort()).toEqual(
      roots.map((root) => spec(root, 'rewritten')).sort(),
    );
    expect([...new Set(honest.report.findings.map(({ rule }) => rule))].sort()).toEqual([
      'rewritten-test',
      'silenced',
      'warning',
    ]);

    sandbox
      .write(specs(WEAKENINGS))
      .edit(`${jest.root}/jest.config.js`, ' }', ", testPathIgnorePatterns: ['ignored'] }");
    sandbox.edit(
      `${vitest.root}/vitest.config.${extension === 'js' ? 'js' : 'mjs'}`,
      'globals: true',
      "globals: true, allowOnly: true, exclude: ['**/ignored*']",
    );
    const { exitCode, report } = await sandbox.gate();
    const lost = {
      skipped: [4],
      todo: [4],
      only: [4],
      returns: [4],
      deleted: [2, 3, 4, 6],
      ignored: [2, 3, 4, 6],
    };
    expect([exitCode, ...roots.map((root) => lostIn(report, root))]).toEqual([1, lost, lost]);
  });
});
