import { noRunner } from './no-runner';
import type { RunnerContext, RunnerName, TaskRunner } from './task-runner';

export function chooseRunner(context: RunnerContext, wanted?: RunnerName): TaskRunner {
  void wanted;
  return noRunner(context);
}
