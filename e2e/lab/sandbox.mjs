import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { TestFolder } from '../../packages/testing/src/test-folder.mjs';
import { labEnvironment } from './build.mjs';

const REPORT = '.codedecay/local/report/report.json';

/** A copy of an installed workspace, in a git repository of its own, with its caches beside it. */
export class Sandbox extends TestFolder {
  constructor(lab, workspace, folder) {
    super(join(folder, workspace.name));
    Object.assign(this, { workspace, folder, traceFile: join(folder, 'trace') });
    this.env = {
      ...labEnvironment(lab.bin),
      NX_DAEMON: String(lab.daemon),
      NX_CACHE_DIRECTORY: join(folder, 'nx', 'cache'),
      NX_WORKSPACE_DATA_DIRECTORY: join(folder, 'nx', 'data'),
      TURBO_CACHE_DIR: join(folder, 'turbo'),
      LAB_TRACE: this.traceFile,
      // Only installs need more certificates, and reading them triples the time that Node takes to start.
      NODE_EXTRA_CA_CERTS: undefined,
    };
    this.env.PATH = [this.path('node_modules/.bin'), this.env.PATH].join(delimiter);
    copyTree(workspace.root, this.root);
    this.git('init', '--quiet', '--initial-branch=main');
  }

  get isNx() {
    return this.workspace.runner === 'nx';
  }

  /** Starts a command line without waiting for it. */
  start(command, env = {}, options = {}) {
    return execa(command, {
      shell: true,
      cwd: this.root,
      env: { ...this.env, ...env },
      extendEnv: false,
      reject: false,
      all: true,
      stdin: 'ignore',
      ...options,
    });
  }

  /** Runs a command line. `ran` names the projects whose tests really ran, by the trace that they leave. */
  async run(command, env, options) {
    rmSync(this.traceFile, { force: true });
    const before = this.report()?.runId;
    const { exitCode, all = '', stdout } = await this.start(command, env, options);
    const report = this.report();
    const trace = existsSync(this.traceFile) ? readFileSync(this.traceFile, 'utf8').trim().split('\n') : [];
    return {
      exitCode,
      stdout,
      output: stripVTControlCharacters(all),
      report: report?.runId === before ? undefined : report,
      ran: [...new Set(trace)].sort(),
    };
  }

  /** Runs a command line that has to succeed. */
  async must(command, env) {
    const result = await this.run(command, env);
    if (result.exitCode !== 0)
      throw new Error(`${command} exited with ${result.exitCode}:\n${result.output}`);
    return result;
  }

  report() {
    return this.has(REPORT) ? this.json(REPORT) : undefined;
  }

  initCommand(allowCommands = true) {
    return this.isNx
      ? `nx g @codedecay/nx:init${allowCommands ? ' --allowCommands' : ''}`
      : `codedecay init${allowCommands ? ' --allow-commands' : ''}`;
  }

  /** The command that a pull request runs. */
  gateCommand(base = 'main') {
    return this.isNx ? `nx affected -t codedecay-execute --base=${base}` : `codedecay execute --base ${base}`;
  }

  gate(base, env) {
    return this.run(this.gateCommand(base), env);
  }

  /** Replaces the config, and brings Turborepo's tasks up to date with it. */
  async configure(config) {
    super.configure(config);
    if (!this.isNx) await this.must(this.initCommand(false));
    return this;
  }

  async close() {
    if (this.isNx && this.env.NX_DAEMON === 'true') await this.run('nx daemon --stop');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Dependencies are hard-linked, which takes a second where a copy would take twenty. */
function copyTree(from, to, isShared = false) {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else if (entry.isDirectory()) copyTree(source, target, isShared || entry.name === 'node_modules');
    else (isShared ? linkSync : copyFileSync)(source, target);
  }
}

/** Makes a test file say that it ran, so that no scenario has to trust the product's own `cached` flag. */
export function traceLine(project) {
  return `import { appendFileSync } from 'node:fs'; appendFileSync(process.env.LAB_TRACE, '${project}\\n');`;
}
