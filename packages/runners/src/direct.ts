import { listSome, type Check, type Project } from '@codedecay/core';
import { tasksOf, type PlannedCheck, type Service, type Task } from '@codedecay/pipeline';
import type { TaskRunner } from './task-runner';

const nameOf = ({ project, target }: Task) => `${project}:${target}`;

function prerequisitesOf(check: Check, projects: Project[], servers: boolean): Task[] {
  const isServer = (task: Task) =>
    projects.find(({ name }) => name === task.project)?.targets[task.target]?.continuous === true;
  return check.dependsOn
    .flatMap((dependency) => tasksOf(dependency, check.project, projects))
    .filter((task) => isServer(task) === servers);
}

export function servicesOf(check: Check, projects: Project[], runner: TaskRunner): Service[] {
  return prerequisitesOf(check, projects, true).map((task) => runner.service(task, projects));
}

/** Has the task runner run the checks' prerequisites, and returns the checks that can go ahead. */
export async function prepare<Planned extends Check & Pick<PlannedCheck, 'hasNoTests'>>(
  checks: Planned[],
  projects: Project[],
  runner: TaskRunner,
  leaveOut: (check: Planned, reason: string) => void,
): Promise<Planned[]> {
  const needs = new Map(
    checks.map((check) => [check, check.hasNoTests ? [] : prerequisitesOf(check, projects, false)]),
  );
  const tasks = new Map([...needs.values()].flat().map((task) => [nameOf(task), task]));
  const failed = new Set(
    tasks.size > 0 ? (await runner.runTasks([...tasks.values()], projects)).map(nameOf) : [],
  );
  const ready = [];
  for (const [check, own] of needs) {
    const unmet = own.map(nameOf).filter((name) => failed.has(name));
    if (unmet.length === 0) ready.push(check);
    else leaveOut(check, `Its prerequisite ${listSome(unmet)} failed. Run that yourself to see why.`);
  }
  return ready;
}
