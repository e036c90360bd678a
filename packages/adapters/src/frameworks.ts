import type { Folder, Signal } from '@codedecay/core';

/** By package. */
const FRAMEWORKS = {
  next: 'nextjs',
  react: 'react',
  vite: 'vite',
  vue: 'vue',
  svelte: 'svelte',
  '@angular/core': 'angular',
  express: 'express',
  fastify: 'fastify',
  '@nestjs/core': 'nestjs',
};
type Package = keyof typeof FRAMEWORKS;

export const SERVERS: Package[] = ['express', 'fastify', 'next'];

/** The frameworks that a project depends on, of these or of all. */
export function frameworksOf(folder: Folder, packages = Object.keys(FRAMEWORKS) as Package[]): Signal[] {
  return packages
    .filter((name) => folder.dependencies.includes(name))
    .map((name) => ({ kind: 'framework', value: FRAMEWORKS[name], source: 'package.json' }));
}
