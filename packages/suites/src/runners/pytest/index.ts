import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CheckFailure, readJsonIfValid, shellCommand, unique, type Folder } from '@codedecay/core';
import type { SuiteContext } from '../../context';
import { readReport } from '../../formats/report-file';
import { placeInside } from '../../inside';
import { readAnswer, writeRequest } from '../request';
import type { SuiteRun, TestRunner } from '../test-runner';
import { readPytestCommand } from './arguments';
import {
  environmentOf,
  interpreterOf,
  optionOf,
  pathFrom,
  programsOf,
  SYSTEM_PYTHON,
  TOOLS,
  type Environment,
} from './environment';
import { findPytestProblem, problemOf } from './install';
import { findPytestConfig, pytestInputs, toxVariables } from './project-files';
import { readPytestResults } from './results';

/** Python imports a file by its name. */
const MODULES = {
  'pytest-start.inside.py': 'codedecay_pytest.py',
  'pytest-paths.inside.py': 'codedecay_paths.py',
  'pytest-measure.inside.py': 'codedecay_measure.py',
  'pytest-plugin.inside.py': 'codedecay_plugin.py',
  'pytest-forks.inside.py': 'codedecay_forks.py',
  'pytest-reload.inside.py': 'codedecay_reload.py',
  'pytest-warm.inside.py': 'codedecay_warm.py',
  'pytest-site.inside.py': 'sitecustomize.py',
};

/** Python's version and every package's, since no lock file need say what is installed. */
const VERSIONS =
  'import sys, importlib.metadata as m; print(sys.version.split()[0], sorted({str((d.metadata["Name"], d.version)) for d in m.distributions()}))';

export const pytest: TestRunner = {
  name: 'pytest',
  title: 'pytest',
  languages: ['python'],

  recognize: readPytestCommand,
  findConfig: findPytestConfig,
  env: toxVariables,

  findProblem: findPytestProblem,
  versionCommand: (suite, folder) =>
    `${pythonOf(environmentOf(suite, folder), folder)} ${shellCommand(['-B', '-c', VERSIONS])}`,
  inputs: pytestInputs,
  warmSteps: () => (process.platform === 'win32' ? [] : ['reload', 'confirm']),
  refusesShared: () => true,
  programCommand: (suite, folder, program) =>
    `${pythonOf(environmentOf(suite, folder), folder)} -I -B ${program}`,

  prepare(run, context) {
    const { suite, out } = run;
    for (const [name, module] of Object.entries(MODULES))
      renameSync(placeInside(import.meta.dirname, name, out), join(out, module));
    const environment = environmentOfRun(run);
    writePytestRequest(run, context, environment);

    const { venv } = environment;
    const path = suite.env['PATH'] ?? process.env['PATH'];
    return {
      PYTHONDONTWRITEBYTECODE: '1',
      HYPOTHESIS_STORAGE_DIRECTORY: join(out, 'hypothesis'),
      // It would start a second measurement, which pauses ours.
      COVERAGE_PROCESS_START: undefined,
      ...(venv && {
        VIRTUAL_ENV: venv.path(),
        PATH: [venv.workspace.path(programsOf(venv)), path].join(delimiter),
      }),
    };
  },

  command(run) {
    const { suite, folder, out, args } = run;
    const envFiles = optionOf(suite, 'envFiles').map((file) => `--env-file=${file}`);
    return [
      ...(envFiles.length > 0 ? [shellCommand(['uv', 'run', '--no-project', ...envFiles])] : []),
      pythonOf(environmentOfRun(run), folder),
      ...optionOf(suite, 'python'),
      shellCommand([`${out}/codedecay_pytest.py`, '-o', `cache_dir=${out}/cache`]),
      ...suite.args,
      ...(args.length > 0 ? [shellCommand(args)] : []),
    ].join(' ');
  },

  async read(run, _result, { resolve }) {
    const { suite, out } = run;
    const missing = readJsonIfValid<string[]>(join(out, 'missing.json'));
    if (missing) {
      const { reason, install } = problemOf(missing, suite, environmentOfRun(run));
      throw new CheckFailure('missing-tool', `${reason} Run: ${install}`);
    }
    const path = join(out, 'tests.json');
    if (!existsSync(path)) return undefined;
    return {
      tests: await readReport(path, () => readPytestResults(path, resolve)),
      reports: [{ absolutePath: join(out, 'coverage.lcov'), named: true }],
      ...readAnswer(out),
    };
  },
};

function environmentOfRun({ suite, folder, checkout = folder }: SuiteRun): Environment {
  return environmentOf(suite, checkout.at(suite.cwd));
}

/** What starts the environment's Python in a folder, as shell text. */
function pythonOf({ kind, venv, manager }: Environment, from: Folder): string {
  if (kind === 'active' && process.platform !== 'win32') return '"$VIRTUAL_ENV/bin/python"';
  if (venv) return shellCommand([interpreterOf(venv, from)]);
  if (!manager) return SYSTEM_PYTHON;
  const root = pathFrom(from, manager.root);
  return shellCommand(['poetry', ...(root === '.' ? [] : ['-C', root]), 'run', 'python']);
}

function writePytestRequest(run: SuiteRun, context: SuiteContext, { kind, project }: Environment): void {
  const { suite, folder, out, coverage } = run;
  // A `src` that is itself a package is imported from the folder above it.
  const importRoots = [context.folder, folder.at(project.root), folder].map((one) =>
    one.path(one.has('src') && !one.has('src/__init__.py') ? 'src' : '.'),
  );
  writeRequest(run, context);
  const path = join(out, 'request.json');
  const request = {
    ...readJsonIfValid<object>(path),
    checkout: project.workspaceRoot,
    cwd: folder.path(),
    measures: coverage !== false,
    importRoots: unique(importRoots),
    toolFolders: kind === 'active' ? [project.workspace.path(TOOLS)] : [],
    coverageConfig: optionOf(suite, 'coverageConfig')[0] ?? true,
    namedSources: optionOf(suite, 'sources'),
    omit: optionOf(suite, 'omit'),
  };
  writeFileSync(path, JSON.stringify(request));
}
