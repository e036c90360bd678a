import { resolveCommand } from 'package-manager-detector/commands';
import { LOCKS } from 'package-manager-detector/constants';
import { inFolder, shellCommand } from '../shell';
import type { Folder } from './folder';

export type PackageManager = 'npm' | 'pnpm' | 'yarn' | 'bun';
const NAMES: PackageManager[] = ['pnpm', 'bun', 'yarn', 'npm'];

/** The workspace's package manager and the file that shows it, if any does. */
export function detectPackageManager(
  workspace: Folder,
): { name: PackageManager; source: string } | undefined {
  const declared = NAMES.find((name) => workspace.manifest.packageManager?.startsWith(`${name}@`));
  if (declared) return { name: declared, source: 'package.json#packageManager' };
  const name = NAMES.find((name) =>
    Object.keys(LOCKS).some((file) => LOCKS[file] === name && workspace.has(file)),
  );
  return name && { name, source: 'lockfile' };
}

export function packageManagerOf(workspace: Folder): PackageManager {
  return detectPackageManager(workspace)?.name ?? 'npm';
}

/** The command that adds development dependencies to a folder's package, from the top of the workspace. */
export function installCommand(folder: Folder, packages: string[]): string {
  const manager = detectPackageManager(folder)?.name ?? packageManagerOf(folder.workspace);
  const isYarnClassicWorkspace =
    manager === 'yarn' && folder.manifest.workspaces && !folder.has('.yarnrc.yml');
  const atRoot = folder.has('pnpm-workspace.yaml') ? ['-w'] : isYarnClassicWorkspace ? ['-W'] : [];
  const add = resolveCommand(manager, 'add', ['-D', ...atRoot, ...packages]);
  const args = (add?.args ?? []).map((arg) => (arg === 'i' ? 'install' : arg));
  return inFolder(folder.root, shellCommand([manager, ...args]));
}

/** The words that run an installed package's binary. */
export function execPrefix(workspace: Folder): string[] {
  return { npm: ['npx'], pnpm: ['pnpm', 'exec'], yarn: ['yarn'], bun: ['bunx'] }[packageManagerOf(workspace)];
}
