import { spawnSync } from 'node:child_process';

/** Only Linux has the guard that Go's mutants need. */
export const hasGo = () => process.platform === 'linux' && spawnSync('go', ['version']).status === 0;

export const hasPython = (...packages: string[]) =>
  spawnSync('python3', ['-c', `import ${packages.join(', ')}`]).status === 0;
