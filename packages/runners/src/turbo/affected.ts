// What a gate makes up for under `turbo run --affected`.
import { ownerFinder, unique, UsageError, type Folder } from '@codedecay/core';
import { dueChecks, touchedPaths, type Run } from '@codedecay/pipeline';
import { prepare } from '../direct';
import { invoke } from '../invoke';
import { turboProjects } from './config';
import { turboRunner } from './runner';
import { taskIdOf } from './scripts';

/**
 * Turborepo selects by package and by declared dependency. So it misses the checks that a root file, the config,
 * a path or an alias makes due, and the workspace's own. The gate of a changed package therefore runs what its
 * files lead to. Gives the names of those checks' projects.
 */
export async function checkWhatAffectedMisses(run: Run, folder: Folder, root: string): Promise<string[]> {
  const led = checksLedToBy(run, root);
  if (led.length === 0) return [];
  const chosen = await affectedTasks(folder);
  const missed = led.filter((check) => !chosen.includes(taskIdOf(folder, check)));
  const runner = turboRunner({ folder, output: (text) => process.stdout.write(text) });
  // The plan keeps no project's scripts.
  const ready = await prepare(missed, turboProjects(folder), runner, run.leaveOut.bind(run));
  await run.collect(ready);
  return unique(missed.map(({ project }) => project));
}

/** Those of other packages. Where several changed packages lead to a check, the first of them takes it. */
function checksLedToBy({ selected, plan }: Run, root: string): Run['selected'] {
  const { projects, change } = plan;
  const ownerOf = ownerFinder(projects);
  const dueBy = (isWanted: (other: string) => boolean) =>
    dueChecks(
      selected,
      projects,
      touchedPaths(change.files).filter((file) => isWanted(ownerOf(file)?.root ?? '.')),
    );
  const taken = new Set(dueBy((other) => other < root));
  return dueBy((other) => other === root).filter((check) => check.root !== root && !taken.has(check));
}

async function affectedTasks(folder: Folder): Promise<string[]> {
  let json = '';
  const command = ['turbo', 'run', 'codedecay-execute', '--affected', '--dry=json'];
  const onStdout = (text: string) => void (json += text);
  if (!(await invoke({ folder, output: () => {} }, command, { onStdout })))
    throw new UsageError(`"${command.join(' ')}" has failed. Run it to see why, or use "codedecay execute".`);
  return (JSON.parse(json) as { tasks: { taskId: string }[] }).tasks.map(({ taskId }) => taskId);
}
