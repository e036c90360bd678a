import { cpSync, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  CheckFailure,
  createMirror,
  isOnPath,
  languageOf,
  unique,
  type CommandResult,
} from '@codedecay/core';
import { globSync } from 'tinyglobby';
import type { CollectContext, FoundReport } from '../adapter';
import { installAdvice } from '../install';
import { INSTALL_MAVEN } from './detect';
import { ADD_PLUGIN, declaredPlugin } from './maven';
import { ANY_REPORT, mavenCommand, type PitPlan } from './plan';
import { classGlobsOf } from './target-classes';

const NEVER_COPIED = ['.git', '.nx', '.codedecay', 'node_modules'];

/** Runs PIT on the changed classes. Nothing comes back when the change has none. */
export async function runMaven(
  context: CollectContext<PitPlan>,
  plan: PitPlan & { mode: 'maven' },
): Promise<{ result: CommandResult; found: FoundReport[] } | undefined> {
  const { folder, focus, cores } = context;
  context.requireCommands();
  if (!declaredPlugin(folder)) {
    throw new CheckFailure(
      'missing-tool',
      `No Maven build here declares PIT. ${ADD_PLUGIN} For any other build, give pit a command.`,
    );
  }
  if (plan.program === 'mvn' && !isOnPath('mvn')) {
    throw new CheckFailure('missing-tool', `Maven is not on the PATH. ${installAdvice(INSTALL_MAVEN)}`);
  }

  const classes = Object.keys(focus ?? {})
    .filter((file) => languageOf(file) === 'jvm')
    .flatMap((file) => classGlobsOf(file, folder.workspace.read(file) ?? ''));
  if (focus && classes.length === 0) return undefined;

  const cwd = copyProject(context);
  const findAll = () => globSync(ANY_REPORT, { cwd, absolute: true, followSymbolicLinks: false }).sort();
  const copied = new Set(findAll());
  const options = [`-Dthreads=${cores}`, ...(focus ? [`-DtargetClasses=${unique(classes).join(',')}`] : [])];
  const result = await context.run(mavenCommand(plan, options), { cwd });
  const found = findAll()
    .filter((path) => !copied.has(path))
    .map((absolutePath) => ({ absolutePath, named: true }));
  return { result, found };
}

/** Other checks run Maven at the same time, and two builds in one `target` folder break each other. */
function copyProject({ folder, scratch }: CollectContext<PitPlan>): string {
  const copy = createMirror(folder.workspaceRoot, folder.root, join(scratch, 'workspace'));
  const isBuilt = (path: string) => basename(path) === 'target' && existsSync(join(dirname(path), 'pom.xml'));
  cpSync(folder.path(), copy, {
    recursive: true,
    filter: (path) => !NEVER_COPIED.includes(basename(path)) && !isBuilt(path),
  });
  return copy;
}
