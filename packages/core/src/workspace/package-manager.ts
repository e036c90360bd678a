import { resolveCommand } from 'package-manager-detector/commands';
import { LOCKS } from 'package-manager-detector/constants';
import { shellCommand } from '../shell';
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

/** The command that adds development dependencies at the top of the workspace. */
export function installCommand(workspace: Folder, packages: string[]): string {
  const manager = packageManagerOf(workspace);
  const isYarnClassicWorkspace =
    manager === 'yarn' && workspace.manifest.workspaces && !workspace.has('.yarnrc.yml');
  const atRoot = workspace.has('pnpm-workspace.yaml') ? ['-w'] : isYarnClassicWorkspace ? ['-W'] : [];
  const add = resolveCommand(manager, 'add', ['-D', ...atRoot, ...packages]);
  return shellCommand([manager, ...(add?.args ?? []).map((arg) => (arg === 'i' ? 'install' : arg))]);
}

/** The words that run an installed package's binary. */
export function execPrefix(workspace: Folder): string[] {
  return { npm: ['npx'], pnpm: ['pnpm', 'exec'], yarn: ['yarn'], bun: ['bunx'] }[packageManagerOf(workspace)];
}
