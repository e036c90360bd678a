import { shellCommand, type AdapterSettings, type Folder } from '@codedecay/core';
import type { ToolPlan } from '../adapter';
import { declaredPlugin, mavenInputs, mavenProgram, PIT_GOAL } from './maven';

export type PitPlan =
  { mode: 'maven'; program: string; args: string[] } | { mode: 'reports'; command?: string; pattern: string };

interface Context {
  folder: Folder;
  settings: AdapterSettings & { reportPath?: string };
}

export const ANY_REPORT = '**/mutations.xml';

export function planPit({
  folder,
  settings: { command, reportPath, args = [] },
}: Context): ToolPlan<PitPlan> {
  if (reportPath && !command) {
    return {
      command: `read ${reportPath}`,
      onlyReads: true,
      plan: { mode: 'reports', pattern: reportPath },
      cache: false,
    };
  }
  const version = declaredPlugin(folder)?.version;
  const running = {
    cache: true,
    runsTests: true,
    inputs: mavenInputs(folder),
    ...(version && { versions: { pit: version } }),
  };
  if (command) {
    const pattern = reportPath ?? folder.relative(ANY_REPORT);
    return { ...running, command, plan: { mode: 'reports', command, pattern } };
  }
  const plan = { mode: 'maven', program: mavenProgram(folder), args } as const;
  return { ...running, command: mavenCommand(plan), plan, focused: true };
}

export function mavenCommand({ program, args }: PitPlan & { mode: 'maven' }, options: string[] = []): string {
  const goals = ['--batch-mode', 'test-compile', PIT_GOAL];
  return shellCommand([
    program,
    ...goals,
    '-DoutputFormats=XML',
    '-DfailWhenNoMutations=false',
    ...options,
    ...args,
  ]);
}
