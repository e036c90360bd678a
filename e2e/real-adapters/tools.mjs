import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath, run } from './shell.mjs';

/** Why this machine cannot run a scenario, or nothing. */
export function reasonToSkip({ programs = [], pypi, conda }) {
  const needed = [...programs, ...(pypi ? ['python3'] : []), ...(conda ? ['micromamba'] : [])];
  const missing = needed.filter((program) => !isOnPath(program));
  return missing.length > 0 ? `not on the PATH: ${missing.join(', ')}` : undefined;
}

/** Gives each program an environment of its own under `folder`, and links it into `folder/bin`. */
export function installPrograms({ pypi = {}, conda = {} }, folder) {
  mkdirSync(join(folder, 'bin'), { recursive: true });
  for (const [program, packages] of Object.entries(pypi)) install(program, packages, fromPypi, folder);
  for (const [program, packages] of Object.entries(conda)) install(program, packages, fromCondaForge, folder);
}

function install(program, packages, installer, folder) {
  const link = join(folder, 'bin', program);
  if (existsSync(link)) return;
  const prefix = join(folder, 'environments', program);
  const specs = [packages].flat().flatMap((spec) => spec.split(' '));
  installer(prefix, specs);
  symlinkSync(join(prefix, 'bin', program), link);
}

function fromPypi(prefix, specs) {
  run('python3', ['-m', 'venv', prefix]);
  const pip = join(prefix, 'bin', 'pip');
  // The pip that comes with Python 3.11 fails to resolve Semgrep's dependencies.
  run(pip, ['install', '--quiet', '--upgrade', 'pip']);
  run(pip, ['install', '--quiet', ...specs]);
}

function fromCondaForge(prefix, specs) {
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...specs]);
}
