import { posix } from 'node:path';
import { isScript, referencedFiles } from '@codedecay/core';
import type { Folder, Suite } from '@codedecay/core';
import type { LoadGraph } from '../workspace/load-graph';

/** Settings under which a test gets code that it does not import. */
const IMPLICIT = /auto-?import|nuxt|isolat/i;
/** The value of a setting or flag that has the runner load a module by its name. */
const PRELOADS =
  /(?:setupFiles\w*|preset|environment|snapshotSerializers)["']?\s*:\s*(\[[^\]]*\]|\S+)|(?:--import|--require|--(?:experimental-)?loader|\s-r)[= ](\S+)/gi;
const SHARED_CONFIG = /\.(config|preset|base|shared|workspace)\.[^/]*$/;

interface Scripts {
  /** Every script that is no test. */
  all: string[];
  /** Those of them that serve tests. */
  support: string[];
  isImportedByTest(file: string): boolean;
}

/**
 * Set-up files, mocks and the runner's config act on every test without being imported. Tells whether a file
 * is among what they load.
 */
export function harnessOf(
  suites: Suite[],
  scripts: Scripts,
  workspace: Folder,
  graph: LoadGraph,
): (file: string) => boolean {
  const configs = suites.flatMap(({ configFile }) =>
    configFile && posix.basename(configFile) !== 'package.json' ? configFile : [],
  );
  const referenced = referencedFiles(workspace, configs);
  const words = suites
    .flatMap(({ args, launcher, env, cwd }) => [
      ...args,
      ...launcher,
      ...Object.values(env),
      JSON.stringify(workspace.at(cwd).manifest['jest'] ?? ''),
    ])
    .join(' ');
  const texts = referenced.filter((file) => isScript(file) || configs.includes(file));
  const text = ['', words, ...texts.map((file) => workspace.read(file))].join(' ');
  if (IMPLICIT.test(text.replaceAll('isolatedModules', ''))) return () => true;

  const named = [...referenced, ...scripts.all.filter((file) => words.includes(posix.basename(file)))];
  const unimported = scripts.support.filter((file) => !scripts.isImportedByTest(file));
  const setUps = [
    ...named.filter((file) => !configs.includes(file) && !SHARED_CONFIG.test(file)),
    ...scripts.support.filter((file) => /setup/i.test(file)),
    ...scripts.all.filter((file) => file.includes('__mocks__/')),
  ].map(graph.closureOf);
  // What a config reads is settings, and an unimported file is most often a fixture: only their imports count.
  const others = [...named, ...unimported].map(graph.closureOf);
  const preloaded = [...text.matchAll(PRELOADS)].flatMap(
    ([, setting, flag = '']) => (setting ?? flag).match(/[\w@./-]+/g) ?? [],
  );
  return (file) =>
    setUps.some((closure) => closure.mayLoad(file)) ||
    others.some((closure) => closure.imports(file)) ||
    preloaded.some((specifier) => graph.isInPackage(specifier, file));
}
