import { isOnPath, shellCommand, unique, type Folder, type Suite } from '@codedecay/core';
import type { InstallProblem } from '../test-runner';
import {
  environmentOf,
  interpreterOf,
  optionOf,
  privateVirtualenv,
  SYSTEM_PYTHON,
  TOOLS,
  type Environment,
} from './environment';
import { declaredIn, packageOf, pipRequirements } from './project-files';

const PIP_INSTALL = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];

export function findPytestProblem(
  suite: Suite,
  folder: Folder,
  coverage: boolean,
): InstallProblem | undefined {
  const environment = environmentOf(suite, folder);
  const missing = unique(['pytest', ...(coverage ? ['coverage'] : []), ...optionOf(suite, 'with')]).filter(
    (requirement) => !isThere(packageOf(requirement), environment),
  );
  return missing.length > 0 ? problemOf(missing, suite, environment) : undefined;
}

export function problemOf(missing: string[], suite: Suite, environment: Environment): InstallProblem {
  const { kind, venv, manager } = environment;
  const place = { active: 'the active virtualenv', poetry: "Poetry's environment", system: SYSTEM_PYTHON };
  const where = kind === 'workspace' || kind === 'private' ? venv?.root : place[kind];
  const reason = `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed in ${where}.`;
  const install = installSteps(missing, suite, environment).map(shellCommand).join(' && ');
  const installer = manager?.name ?? (venv ? undefined : SYSTEM_PYTHON);
  return installer && !isOnPath(installer)
    ? { reason: `${reason} ${installer} is not on the PATH, so install that first.`, install }
    : { reason, install, remedy: { command: install } };
}

/** As far as files show it. Where they mislead, the run itself finds what is missing. */
function isThere(name: string, { kind, venv, project, manager }: Environment): boolean {
  if (kind === 'poetry') return isLocked(name, manager?.root);
  if (!venv) return isOnPath(name);
  const libraries = venv.at(venv.relative('lib'));
  const folders = [
    ...libraries.find(/^(python|pypy)/).map((python) => libraries.relative(`${python}/site-packages`)),
    venv.relative('Lib/site-packages'),
    ...(kind === 'active' ? [TOOLS] : []),
  ];
  const isInstalled = folders.some(
    (root) => project.at(root).find(new RegExp(`^${name}-.*-info$`, 'i')).length > 0,
  );
  // Ours gets coverage.py last, so that an install which broke off does not pass for a whole one.
  if (kind === 'private') return isInstalled || name !== 'coverage';
  return isInstalled || (seesSystem(venv) && isOnPath(name));
}

function installSteps(missing: string[], suite: Suite, environment: Environment): string[][] {
  const { kind, venv, project, manager } = environment;
  if (manager?.name === 'uv') return uvSteps(missing, suite, project);
  if (manager) {
    const poetry = ['poetry', ...(manager.root.root === '.' ? [] : ['-C', manager.root.root])];
    const unlocked = missing.filter((name) => !isLocked(packageOf(name), manager.root));
    return [[...poetry, ...(unlocked.length > 0 ? ['add', '--group', 'dev', ...unlocked] : ['install'])]];
  }
  if (!venv || kind === 'private') return privateSteps(suite, project);

  const python = interpreterOf(venv, project.workspace);
  const target = kind === 'active' ? ['--upgrade', '--target', TOOLS] : [];
  // A virtualenv that uv made has no pip.
  return /^uv\s*=/m.test(venv.read('pyvenv.cfg') ?? '')
    ? [['uv', 'pip', 'install', '--python', python, ...target, ...missing]]
    : [[python, ...PIP_INSTALL, ...(seesSystem(venv) ? ['--ignore-installed'] : []), ...target, ...missing]];
}

/** What is not in the lock file would be gone after the next `uv sync`. */
function uvSteps(missing: string[], suite: Suite, project: Folder): string[][] {
  const asked = { extras: optionOf(suite, 'extras'), groups: optionOf(suite, 'groups') };
  const { extras, groups, requirements } = declaredIn(project, asked);
  const declared = requirements
    .map(packageOf)
    .flatMap((name) => (name === 'pytest_cov' ? [name, 'pytest', 'coverage'] : name));
  const added = missing.filter((name) => !declared.includes(packageOf(name)));
  const flags = ['--no-python-downloads', ...(project.root === '.' ? [] : ['--project', project.root])];
  const sets = [...extras.map((name) => `--extra=${name}`), ...groups.map((name) => `--group=${name}`)];
  return [
    ['uv', 'sync', ...flags, '--inexact', ...sets],
    ...(added.length > 0 ? [['uv', 'add', ...flags, '--dev', ...added]] : []),
  ];
}

/** A virtualenv that sees the system's packages, so that pip adds only what the system lacks. */
function privateSteps(suite: Suite, project: Folder): string[][] {
  const venv = privateVirtualenv(project);
  const pip = [interpreterOf(venv, project.workspace), ...PIP_INSTALL];
  const { requirements, files } = pipRequirements(project);
  return [
    [SYSTEM_PYTHON, '-m', 'venv', '--system-site-packages', venv.root],
    // One file with hashes would make pip ask for them everywhere.
    ...files.map((file) => [...pip, '-r', file]),
    [...pip, ...unique(['pytest', ...requirements, ...optionOf(suite, 'with')])],
    [...pip, '--ignore-installed', 'coverage[toml]'],
  ];
}

function isLocked(name: string, root?: Folder): boolean {
  return new RegExp(`^name = "${name.replaceAll('_', '[-_.]')}"`, 'im').test(root?.read('poetry.lock') ?? '');
}

function seesSystem(venv: Folder): boolean {
  return /^include-system-site-packages\s*=\s*true/im.test(venv.read('pyvenv.cfg') ?? '');
}
