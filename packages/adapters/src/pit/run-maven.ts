import { cpSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CheckFailure, isOnPath, languageOf, unique, type CommandResult } from '@codedecay/core';
import { inCopy } from '@codedecay/trials';
import { globSync } from 'tinyglobby';
import type { CollectContext, FoundReport } from '../adapter';
import { installAdvice } from '../install';
import { INSTALL_MAVEN } from './detect';
import { ADD_PLUGIN, declaredPlugin } from './maven';
import { ANY_REPORT, mavenCommand, type PitPlan } from './plan';
import { classGlobsOf } from './target-classes';

/** Runs PIT on the changed classes. Nothing comes back when the change has none. */
export async function runMaven(
  context: CollectContext<PitPlan>,
  plan: PitPlan & { mode: 'maven' },
): Promise<{ result: CommandResult; found: FoundReport[] } | undefined> {
  const {
    folder,
    change: { focus },
    cores,
  } = context;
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

  const options = [`-Dthreads=${cores}`, ...(focus ? [`-DtargetClasses=${unique(classes).join(',')}`] : [])];
  // Other checks run Maven at the same time, and may have left half a build.
  const poms = folder.files().filter((file) => basename(file) === 'pom.xml');
  const overlay = Object.fromEntries(poms.map((pom) => [folder.relative(`${dirname(pom)}/target`), null]));
  return inCopy(context.engine, { overlay, isGuarded: true }, async (inside) => {
    const findAll = () =>
      globSync(ANY_REPORT, { cwd: inside.folder.path(), followSymbolicLinks: false }).sort();
    const copied = new Set(findAll());
    const result = await inside.run(mavenCommand(plan, options));
    const found = findAll()
      .filter((file) => !copied.has(file))
      .map((file) => {
        const absolutePath = join(context.scratch, file);
        cpSync(inside.folder.path(file), absolutePath);
        return { absolutePath, named: true };
      });
    return { result, found };
  });
}
