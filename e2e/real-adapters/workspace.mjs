import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { attempt, run } from './shell.mjs';

const NX_VERSION = '24.1.1';
const REPORT = '.codedecay/local/report/report.json';
/** What the surrounding CI or task runner set must not steer the runs under test. */
const OUTER_VARIABLES = /^(NX_|GITHUB_|TURBO_|CODEDECAY_|NODE_OPTIONS$|FORCE_COLOR$)/;

/** A disposable Nx workspace. Its caches and logs lie beside it in the temporary folder. */
export class Workspace {
  constructor(temp, toolsBin) {
    this.temp = temp;
    this.root = join(temp, 'workspace');
    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_VARIABLES.test(name))),
      PATH: [toolsBin, process.env.PATH].join(delimiter),
      NX_NO_CLOUD: 'true',
      NX_DAEMON: 'false',
      NX_CACHE_DIRECTORY: join(temp, 'nx-cache'),
      NX_WORKSPACE_DATA_DIRECTORY: join(temp, 'nx-data'),
      DO_NOT_TRACK: '1',
      PACT_DO_NOT_TRACK: 'true',
      SCARF_ANALYTICS: 'false',
      PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_AUTHOR_NAME: 'test',
      GIT_AUTHOR_EMAIL: 'test@example.com',
      GIT_COMMITTER_NAME: 'test',
      GIT_COMMITTER_EMAIL: 'test@example.com',
    };
  }

  create(files, packages) {
    this.write({
      'package.json': { name: 'real-adapters', private: true, workspaces: ['packages/*'] },
      'nx.json': { defaultBase: 'main', analytics: false },
      '.gitignore': 'node_modules\n.nx\n',
      ...files,
    });
    this.run('git', 'init', '--quiet', '--initial-branch=main');
    this.run('npm', 'install', '--save-dev', '--no-audit', '--no-fund', `nx@${NX_VERSION}`, ...packages);
    this.run(this.nx, 'g', '@codedecay/nx:init', '--no-interactive');
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      const path = join(this.root, file);
      if (content === null) {
        rmSync(path, { recursive: true });
        continue;
      }
      mkdirSync(dirname(path), { recursive: true });
      const isRaw = typeof content === 'string' || ArrayBuffer.isView(content);
      writeFileSync(path, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
  }

  commit(message, files) {
    this.write(files);
    this.run('git', 'add', '--all');
    this.run('git', 'commit', '--quiet', '--allow-empty', '--message', message);
  }

  /** Runs the gate as a pull request does, and keeps its output in `<name>.log`. */
  execute(name) {
    rmSync(join(this.root, REPORT), { force: true });
    const args = ['affected', '-t', 'codedecay-execute', '--base=main', '--outputStyle=static'];
    const { exitCode, all: output } = attempt(this.nx, args, { cwd: this.root, env: this.env });
    writeFileSync(join(this.temp, `${name}.log`), output);
    try {
      return { exitCode, output, report: JSON.parse(readFileSync(join(this.root, REPORT), 'utf8')) };
    } catch (cause) {
      throw new Error(`The ${name} run left no report. Nx printed:\n${output}`, { cause });
    }
  }

  run(program, ...args) {
    return run(program, args, { cwd: this.root, env: this.env });
  }

  get nx() {
    return join(this.root, 'node_modules', '.bin', 'nx');
  }
}
