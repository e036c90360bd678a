import { mkdtempSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Sandbox, traceLine } from './sandbox.mjs';

export const lab = JSON.parse(readFileSync(join(process.env.LAB_FOLDER, 'lab.json'), 'utf8'));

export function openSandbox(workspace) {
  return new Sandbox(lab, workspace, mkdtempSync(join(process.env.LAB_FOLDER, 'sandbox-')));
}

/**
 * Describes a scenario for each workspace that has what it needs: capabilities, a runner's name, or
 * `broken-neighbour`. The others are skipped with the reason. `define` gets a sandbox in which `init` has run.
 */
export function scenario(title, needs, define) {
  const only = lab.onlyIn[basename(expect.getState().testPath, '.spec.ts')];
  for (const workspace of lab.workspaces.filter(
    ({ name, isOutside }) => !only || isOutside || name === only,
  )) {
    const isBroken = workspace.plugins.some(({ file }) => file);
    const has = [
      ...workspace.capabilities,
      workspace.runner,
      isBroken ? 'broken-neighbour' : 'working-graph',
    ];
    const missing = [...needs, ...(needs.includes('broken-neighbour') ? [] : ['working-graph'])].filter(
      (need) => !has.includes(need),
    );
    // A scenario about one runner is not missing from a workspace on the other.
    if (missing.some((need) => need === 'nx' || need === 'turbo')) continue;
    if (missing.length > 0) {
      it.skip(`${title} in ${workspace.name}: skipped, as it lacks ${missing.join(', ')}`, () => {});
      continue;
    }
    describe(`${title} in ${workspace.name}`, () => {
      const context = { ...workspace.subjects, workspace };
      beforeAll(async () => {
        context.sandbox = openSandbox(workspace);
        await prepare(context.sandbox, isBroken);
      });
      afterAll(() => context.sandbox?.close());
      define(context);
    });
  }
}

export async function prepare(sandbox, skipsInit = false) {
  const { extension, jest, dependent, vitest } = sandbox.workspace.subjects;
  for (const { name, root } of [jest, dependent, vitest].filter(Boolean)) {
    sandbox.write({
      [`${root}/src/trace.spec.${extension}`]: `${traceLine(name)}\nit('leaves a trace', () => expect(process.env.LAB_TRACE).toBeDefined());\n`,
    });
  }
  if (!skipsInit) await sandbox.must(sandbox.initCommand());
  sandbox.commit('Start').git('tag', 'start');
}

/** Puts the files and `main` back as they were after `init`, commits `files` and `config` on it, and keeps the cache. */
export async function startOver(sandbox, { config, files = {} } = {}) {
  sandbox.git('checkout', '--quiet', '--force', '-B', 'main', 'start');
  sandbox.git('clean', '--quiet', '--force', '-d');
  if (config) await sandbox.configure(config);
  return sandbox.write(files).commit('Base');
}
