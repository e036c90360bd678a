import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { TestFolder } from '../../packages/testing/src/test-folder.mjs';
import { labEnvironment } from '../lab/build.mjs';
import { pack } from '../lab/pack.mjs';

/**
 * A small repository in a layout that real ones have. It gets `init --install`, and no line by hand.
 *
 * @typedef {object} Layout
 * @property {string[]} [programs] What has to be on the PATH already.
 * @property {string[]} [conda] Packages from conda-forge, whose programs go on the PATH.
 * @property {string[]} [npm] Packages from npm, such as a package manager, whose programs go on the PATH.
 * @property {object} files An object is written as JSON. With an `nx.json`, the gate runs through Nx.
 * @property {string[]} [install] The commands with which its own team sets it up.
 * @property {{ file: string, from: string, to: string }} edit An edit to one line that a test runs.
 * @property {{ file: string, text: string, line: string }} plant Appended: a function that no test calls, and a line of it.
 * @property {{ file: string, text(body: string): string, call: string, value: number }} [test] For JavaScript: a new
 * test file around some statements, and a call of the planted function with its result.
 * @property {(repository: Repository) => Promise<void>} [more] Further steps, on the state after `init`.
 */

const EXAMPLES = new URL('examples/', import.meta.url);
export const layoutNames = readdirSync(EXAMPLES).map((file) => file.replace(/\.mjs$/, ''));

/** @returns {Promise<Layout>} */
export async function loadLayout(name) {
  return (await import(new URL(`${name}.mjs`, EXAMPLES))).default;
}

export function reasonToSkip({ programs = [], conda }) {
  const isMissing = (program) =>
    execaSync('sh', ['-c', 'command -v "$0"', program], { reject: false }).failed;
  const missing = [...programs, ...(conda ? ['micromamba'] : [])].filter(isMissing);
  return missing.length > 0 ? `not on the PATH: ${missing.join(', ')}` : undefined;
}

/** Packs both packages, and installs the command beside the repositories, as for one without `package.json`. */
export async function installPackages(folder) {
  const [nx, cli] = ['nx', 'cli'].map((name) => pack(name, join(folder, `${name}-package`)));
  const prefix = join(folder, 'command');
  await execa('npm', ['install', '--ignore-scripts', '--prefix', prefix, cli], {
    env: labEnvironment(),
    extendEnv: false,
  });
  return { nx, cli, bin: join(prefix, 'node_modules', '.bin') };
}

class Repository extends TestFolder {
  async run(command) {
    const options = {
      shell: true,
      cwd: this.root,
      env: this.env,
      extendEnv: false,
      reject: false,
      all: true,
    };
    const { exitCode, all: output } = await execa(command, { ...options, stdin: 'ignore' });
    const path = '.codedecay/local/report/report.json';
    return { exitCode, output, report: this.has(path) ? this.json(path) : undefined };
  }

  async must(command) {
    const result = await this.run(command);
    assert.equal(result.exitCode, 0, `${command} exited with ${result.exitCode}:\n${result.output}`);
    return result;
  }

  gate() {
    return this.run(
      this.has('nx.json') ? 'nx affected -t codedecay-execute --base=main' : 'codedecay execute --base main',
    );
  }

  /** Puts the files back as they were after `init`. */
  reset() {
    this.git('checkout', '--quiet', '--force', 'main');
    this.git('clean', '--quiet', '--force', '-d');
    return this;
  }

  lineOf(file, text) {
    return (
      this.read(file)
        .split('\n')
        .findLastIndex((line) => line.includes(text)) + 1
    );
  }
}

/**
 * Throws unless an edit to a tested line counts as run, and a planted function fails the gate at its line,
 * is weak under a test that only calls it, and is proven under one that checks it.
 */
export async function tryLayout(layout, packages, folder) {
  const repository = await setUp(layout, packages, folder);
  const { edit, plant } = layout;
  const classesOf = ({ report }, file) => report.change.files.find((changed) => changed.file === file) ?? {};

  const edited = await repository.edit(edit.file, edit.from, edit.to).gate();
  assert.equal(edited.exitCode, 0, edited.output);
  const { executed, proven } = classesOf(edited, edit.file);
  assert.deepEqual([...executed, ...proven], [repository.lineOf(edit.file, edit.to)], edited.output);

  const planted = await repository.reset().append(plant.file, plant.text).gate();
  const line = repository.lineOf(plant.file, plant.line);
  const isAtLine = (finding) =>
    finding.file === plant.file && finding.line <= line && line <= finding.endLine;
  assert.equal(planted.exitCode, 1, planted.output);
  assert.ok(
    planted.report.findings.some((finding) => finding.failing && isAtLine(finding)),
    planted.output,
  );

  if (layout.test) {
    const { file, text, call, value } = layout.test;
    const tested = (body) => repository.write({ [file]: text(body) }).gate();
    const loose = await tested(`${call};`);
    assert.ok(classesOf(loose, plant.file).weak.includes(line) && loose.exitCode === 1, loose.output);
    const strict = await tested(`if (${call} !== ${value}) throw new Error('It is wrong.');`);
    assert.ok(classesOf(strict, plant.file).proven.includes(line) && strict.exitCode === 0, strict.output);
  }

  await layout.more?.(repository.reset());
}

export async function setUp({ files, conda, npm, install = [] }, packages, folder) {
  const repository = new Repository(join(folder, 'repository'));
  mkdirSync(repository.root, { recursive: true });
  const programs = join(folder, 'programs');
  if (conda)
    await execa('micromamba', [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      programs,
      '--channel',
      'conda-forge',
      ...conda,
    ]);
  if (npm) await execa('npm', ['install', '--global', '--prefix', programs, ...npm]);
  const env = labEnvironment([join(programs, 'bin'), packages.bin]);
  repository.env = {
    ...env,
    PATH: [repository.path('node_modules/.bin'), env.PATH].join(delimiter),
    NX_DAEMON: 'false',
    NX_CACHE_DIRECTORY: join(folder, 'nx', 'cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(folder, 'nx', 'data'),
    NG_CLI_ANALYTICS: 'false',
    YARN_ENABLE_TELEMETRY: '0',
    YARN_NPM_REGISTRY_SERVER: (await execa('npm', ['config', 'get', 'registry'])).stdout,
    npm_config_ignore_scripts: 'true',
  };

  repository.write({ '.gitignore': 'node_modules\n.nx\n.turbo\n', ...files });
  const isNx = repository.has('nx.json');
  if (isNx || repository.has('turbo.json')) {
    const manifest = repository.json('package.json');
    const ours = isNx
      ? { '@codedecay/nx': `file:${packages.nx}` }
      : { '@codedecay/cli': `file:${packages.cli}` };
    repository.write({
      'package.json': { ...manifest, devDependencies: { ...manifest.devDependencies, ...ours } },
    });
  }
  for (const command of install) await repository.must(command);
  await repository
    .commit()
    .must(
      isNx
        ? 'nx g @codedecay/nx:init --allowCommands --install'
        : 'codedecay init --allow-commands --install',
    );
  return repository.commit('Set CodeDecay up');
}
