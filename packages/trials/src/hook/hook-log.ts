import {
  appendFileSync,
  closeSync,
  copyFileSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { SECRET_VARIABLE, variablesIn, writeAtomically, type Secrets, type Suite } from '@codedecay/core';
import { CHILD_COVERAGE, runnerOf } from '@codedecay/suites';
import { valuesOf, type HookEvent, type HookSettings, type Phase } from './events';

/** Our side of the hook: it gets the hook into a command, and reads what that has seen. */
export class HookLog {
  private readonly log: string;
  private readonly allowed: string;
  private readonly phase: string;
  private current?: Phase;
  private position = 0;
  /** A runner shows its secrets once, and then serves several checks. */
  private readonly variables: NodeJS.ProcessEnv[] = [];
  private readonly told = new WeakMap<Secrets, number>();

  constructor(private readonly folder: string) {
    [this.log, this.allowed, this.phase] = [
      join(folder, 'log'),
      join(folder, 'allowed'),
      join(folder, 'phase'),
    ];
    mkdirSync(folder, { recursive: true });
    copyFileSync(join(import.meta.dirname, 'hook.inside.py'), join(folder, 'sitecustomize.py'));
    this.clear();
  }

  /** Only while no process writes to it. */
  clear(): void {
    for (const file of [this.log, this.allowed]) writeFileSync(file, '');
    this.position = 0;
    this.enter('clean');
  }

  enter(phase: Phase): void {
    if (phase !== this.current) writeAtomically(this.phase, (this.current = phase));
  }

  allow(digests: Iterable<string>): void {
    appendFileSync(this.allowed, `${[...digests].join('\n')}\n`);
  }

  /** A command's variables, with those that load the hook. */
  withHook(
    env: NodeJS.ProcessEnv,
    suite: Suite | undefined,
    given: Omit<HookSettings, 'log' | 'phase' | 'secretNames'>,
  ): NodeJS.ProcessEnv {
    const runner = suite && runnerOf(suite);
    const settings: HookSettings = {
      log: this.log,
      allowed: this.allowed,
      phase: this.phase,
      secretNames: SECRET_VARIABLE.source,
      currentTestFile: suite && runner?.currentTestFile?.(suite),
      preload: runner?.preload,
      childCoverage: env[CHILD_COVERAGE],
      ...given,
    };
    const flag = `--require ${JSON.stringify(join(import.meta.dirname, 'hook.inside.cjs'))}`;
    const loading = runner?.languages.includes('python')
      ? { PYTHONPATH: [this.folder, env['PYTHONPATH']].filter(Boolean).join(delimiter) }
      : { NODE_OPTIONS: `${flag} ${env['NODE_OPTIONS'] ?? ''}`.trim() };
    return { ...env, ...loading, [CHILD_COVERAGE]: undefined, CODEDECAY_HOOK: JSON.stringify(settings) };
  }

  /** What has happened since the last call. */
  take(secrets: Secrets): HookEvent[] {
    const descriptor = openSync(this.log, 'r');
    const buffer = Buffer.allocUnsafe(Math.max(0, fstatSync(descriptor).size - this.position));
    readSync(descriptor, buffer, 0, buffer.length, this.position);
    closeSync(descriptor);
    // A process may be in the middle of a line.
    const end = buffer.lastIndexOf('\n') + 1;
    this.position += end;
    const events = JSON.parse(
      `[${buffer.toString('utf8', 0, end).trimEnd().replaceAll('\n', ',')}]`,
    ) as HookEvent[];
    this.variables.push(
      ...valuesOf(events, 'secret').map((secret) => Object.fromEntries([secret.split(/=(.*)/s, 2)])),
      ...valuesOf(events, 'read', 'setting')
        .map(variablesIn)
        .filter((found) => Object.keys(found).length > 0),
    );
    for (const variables of this.variables.slice(this.told.get(secrets))) secrets.add(variables);
    this.told.set(secrets, this.variables.length);
    return events;
  }
}
