import { rmSync } from 'node:fs';
import { join } from 'node:path';

export const range = (count) => Array.from({ length: count }, (_, at) => at);

const CONFIG = '.codedecay/config.yml';
const LCOV = 'SF:src/index.js\nDA:1,1\nend_of_record\n';

const TRIVIAL_TOOL = 'cp saved.txt lcov.info';

/** Replaces the example's packages with many small ones, whose tool only copies a report. */
export function withManyProjects(sandbox, count) {
  const projects = range(count).flatMap((at) => {
    const targets = {
      noop: { executor: 'nx:noop', cache: true },
      build: { command: 'true', cache: true },
      tool: {
        command: TRIVIAL_TOOL,
        options: { cwd: '{projectRoot}' },
        cache: true,
        outputs: ['{projectRoot}/lcov.info'],
      },
    };
    return [
      [`packages/p${at}/project.json`, { name: `p${at}`, targets }],
      [`packages/p${at}/src/index.js`, `start(${at});\n`],
      [`packages/p${at}/saved.txt`, LCOV],
    ];
  });
  const config = {
    projects: { 'p*': { toolAdapters: { coverage: { command: TRIVIAL_TOOL, reportPaths: 'lcov.info' } } } },
    safety: { allowCommands: true },
  };
  return sandbox
    .write({
      packages: null,
      'nx.json': { analytics: false },
      ...Object.fromEntries(projects),
      [CONFIG]: config,
    })
    .append('.gitignore', 'lcov.info\n');
}

export function withPlugin(sandbox) {
  return sandbox.write({
    'nx.json': { ...sandbox.json('nx.json'), plugins: ['@codedecay/nx/plugin'] },
  });
}

export function configure(sandbox, toolAdapters) {
  return sandbox.write({ [CONFIG]: { toolAdapters, safety: { allowCommands: true } } });
}

export const withoutCache = (sandbox) => () =>
  rmSync(join(sandbox.folder, 'nx'), { recursive: true, force: true });
