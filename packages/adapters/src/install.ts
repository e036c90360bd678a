import { CheckFailure, installCommand, isOnPath, type Folder } from '@codedecay/core';
import type { Detection } from './adapter';

/** The commands that install a program, by their installer and the best first. `manual` is a page to read. */
export type Installers = { manual: string } & Record<string, string>;

/** Installers that can be on the PATH of a system on which their command would fail. */
const FITS: Record<string, () => boolean> = {
  'apt-get': () => process.platform === 'linux',
  // Debian, Fedora and Homebrew refuse pip outside a virtual environment.
  pip: () => process.platform === 'win32' || Boolean(process.env['VIRTUAL_ENV']),
};

/** The command that works on this machine, if one does. */
function installerFor(installers: Installers): string | undefined {
  return Object.entries(installers).find(
    ([name]) => name !== 'manual' && (FITS[name]?.() ?? true) && isOnPath(name),
  )?.[1];
}

/** The sentence that says how to get a program onto this machine. */
export function installAdvice(installers: Installers): string {
  const command = installerFor(installers);
  return command ? `Run: ${command}` : `To install it, see ${installers.manual}`;
}

/** A detection whose program is missing. Doctor prints `install` as a command, so a page goes in `reason`. */
export function withoutProgram(given: Detection, lack: string, installers: Installers): Detection {
  const found: Detection =
    given.state === 'ready' ? { ...given, state: 'needs-setup', reason: `${given.reason} ${lack}` } : given;
  const install = installerFor(installers);
  if (install) return { ...found, install };
  // Markdown reports break up a full URL, so that it could not be copied.
  const advice = installAdvice(installers).replace('https://', '');
  return { ...found, reason: `${found.reason} ${advice}` };
}

/** Throws, with the install command, unless these npm packages are installed. */
export function requirePackages(
  folder: Folder,
  packages: string[],
  installAs = (name: string) => name,
): void {
  const missing = packages.filter((name) => !folder.installed(name));
  if (missing.length === 0) return;
  const install = installCommand(folder.workspace, missing.map(installAs));
  throw new CheckFailure(
    'missing-tool',
    `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed. Run: ${install}`,
  );
}
