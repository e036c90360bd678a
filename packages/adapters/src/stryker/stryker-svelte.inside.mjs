// The instrumenter imports two packages for Svelte that it does not depend on. This says where they are.
import { resolve as resolvePath } from 'node:path';
import { pathToFileURL } from 'node:url';

/** @type {import('node:module').ResolveHook} */
export function resolve(specifier, context, next) {
  if (!context.parentURL?.endsWith('/svelte-parser.js')) return next(specifier, context);
  const project = pathToFileURL(resolvePath('package.json')).href;
  const parentURL = { svelte: project, 'estree-walker': import.meta.url }[specifier.split('/')[0] ?? ''];
  return next(specifier, parentURL ? { ...context, parentURL } : context);
}
