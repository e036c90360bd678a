import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { versionOf } from '../lab/plan.mjs';

/** Why this machine cannot run a scenario, or nothing. */
export function reasonToSkip({ programs = [], pypi, conda }) {
  const needed = [...programs, ...(pypi ? ['python3'] : []), ...(conda ? ['micromamba'] : [])];
  const missing = needed.filter(
    (program) => execaSync('sh', ['-c', 'command -v "$0"', program], { reject: false }).failed,
  );
  return missing.length > 0 ? `not on the PATH: ${missing.join(', ')}` : undefined;
}

/** Gives each program an environment of its own under `folder`, and links it into `folder/bin`. */
export function installPrograms({ pypi = {}, conda = {} }, folder, plan) {
  mkdirSync(join(folder, 'bin'), { recursive: true });
  for (const [programs, installer] of [
    [pypi, fromPypi],
    [conda, fromCondaForge],
  ]) {
    for (const [program, packages] of Object.entries(programs)) {
      const [link, prefix] = [join(folder, 'bin', program), join(folder, 'environments', program)];
      if (existsSync(link)) continue;
      installer(
        prefix,
        [packages].flat().map((name) => `${name}==${versionOf(plan, name)}`),
      );
      symlinkSync(join(prefix, 'bin', program), link);
    }
  }
}

function fromPypi(prefix, specs) {
  execaSync('python3', ['-m', 'venv', prefix]);
  const pip = join(prefix, 'bin', 'pip');
  // The pip that comes with Python 3.11 fails to resolve Semgrep's dependencies.
  execaSync(pip, ['install', '--quiet', '--upgrade', 'pip']);
  execaSync(pip, ['install', '--quiet', ...specs]);
}

function fromCondaForge(prefix, specs) {
  execaSync('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--channel',
    'conda-forge',
    ...specs,
  ]);
}
