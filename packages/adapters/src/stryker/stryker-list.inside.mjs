// Has Stryker's instrumenter list mutants. It is a process of its own, since it executes the user's Stryker config.
import { readFileSync } from 'node:fs';
import { createRequire, register } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { whyIgnored } from './stryker-ignore.inside.mjs';

/** @param {string} path */
const readJson = (path) => JSON.parse(new TextDecoder().decode(readFileSync(path)));

const entry = import.meta.resolve('@stryker-mutator/instrumenter');
const { Instrumenter, frameworkPluginsFileUrl } = await import(entry);
const { allMutators } = await import(new URL('mutators/index.js', entry).href);
const { allMutantPlacers } = await import(new URL('mutant-placers/index.js', entry).href);
const { types } = createRequire(entry)('@babel/core');

/** @type {(node: import('@babel/types').Node) => boolean} */
const isUnusedCall = (node) =>
  node.type === 'AwaitExpression' || (node.type === 'UnaryExpression' && node.operator === 'void')
    ? isUnusedCall(node.argument)
    : 'callee' in node && node.type !== 'NewExpression' && node.callee.type !== 'Super';

// Stryker 10 has this mutator, for fewer calls, and needs Node 22. Which of its mutants stay is decided where they are read.
allMutators.push({
  name: 'CallExpression',
  /** @param {{ node: import('@babel/types').Node, hub: { file: { opts: { filename: string } } } }} path */
  *mutate({ node, hub }) {
    const isCall = (/** @type {import('@babel/types').Node} */ one) =>
      one.type === 'CallExpression' && one.callee.type !== 'Super';
    if (node.type === 'ExpressionStatement' && isUnusedCall(node.expression)) yield types.emptyStatement();
    if (node.type === 'ThrowStatement' && node.argument.type === 'NewExpression')
      yield types.emptyStatement();
    if (isCall(node) && hub.file.opts.filename.endsWith('.svelte'))
      yield types.unaryExpression('void', types.numericLiteral(0));
  },
});

/**
 * The ignorers that the config names, from Stryker itself or from the project's own plugins.
 * @param {import('./lister').StrykerOptions} options
 */
async function ownIgnorers({ ignorers = [], plugins = [], appendPlugins = [] }) {
  if (ignorers.length === 0) return [];
  const own = [...plugins, ...appendPlugins].filter((name) => !name.startsWith('@stryker-mutator/'));
  const urls = own.map((name) => pathToFileURL(createRequire(resolve('package.json')).resolve(name)).href);
  const modules = await Promise.all([frameworkPluginsFileUrl, ...urls].map((url) => import(url)));
  return modules
    .flatMap(({ strykerPlugins = [] }) => strykerPlugins)
    .filter(({ kind, name }) => kind === 'Ignore' && ignorers.includes(name))
    .map(({ value, factory, injectableClass }) => value ?? factory?.() ?? new injectableClass());
}

const quiet = new Proxy({}, { get: () => () => false });
// Only the list is wanted, so no mutant is placed and no text is printed.
Object.assign(allMutantPlacers[0], { canPlace: () => true, place() {} });

/**
 * Stryker reads JavaScript with the user's Babel config, which may clash with its own settings, as Nx's preset does.
 * It reads TypeScript with none. So only a dialect that needs that config, such as Flow, keeps its name.
 */
const AS_TYPESCRIPT = '.plain.tsx';

/** @type {(request: import('./lister').ListRequest) => Promise<import('./lister').Answer>} */
async function list({ configFile, files }) {
  if (files.some(({ name }) => name.endsWith('.svelte')))
    register('./stryker-svelte.inside.mjs', import.meta.url);
  const options = !configFile
    ? {}
    : configFile.endsWith('.json')
      ? readJson(configFile)
      : (await import(pathToFileURL(configFile).href)).default;
  if (typeof options !== 'object' || !options)
    throw new Error(`${configFile} must export an object as its default.`);
  const named = files.map((file) =>
    file.isPlainJavaScript ? { ...file, name: file.name + AS_TYPESCRIPT } : file,
  );
  const { mutants } = await new Instrumenter(quiet, undefined, () => '').instrument(named, {
    plugins: options.mutator?.plugins ?? null,
    excludedMutations: options.mutator?.excludedMutations ?? [],
    ignorers: [{ shouldIgnore: whyIgnored }, ...(await ownIgnorers(options))],
  });
  const realNames = new Map(named.map(({ name }, at) => [name, files[at]?.name]));
  for (const mutant of mutants) mutant.fileName = realNames.get(mutant.fileName);
  return { options, mutants };
}

process.on('message', async (/** @type {[number, import('./lister').ListRequest]} */ [number, request]) =>
  process.send?.([number, await list(request).catch((error) => String(error).split('\n')[0])]),
);
