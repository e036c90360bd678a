import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import {
  defaultBranchOf,
  languageOf,
  looksLikeUnitTest,
  messageOf,
  type Folder,
  type Project,
  type Report,
} from '@codedecay/core';
import {
  findWorkspaceRoot,
  gapsClosedBy,
  Lanes,
  measuresLines,
  openFolder,
  openWorkspace,
  Run,
  select,
  TestFinder,
  withGapsOfSource,
  type LastRun,
  type Placement,
  type Progress,
} from '@codedecay/pipeline';
import { chooseRunner } from './choose';
import { prepare, servicesOf } from './direct';
import { rerunCommand } from './execute';
import { onlyWithWork } from './progress';
import { followSaves } from './saves';

/** An editor may write a file in several steps, and a formatter again. */
const QUIET_MS = 30;
const CHANGES_PROJECTS = /(^|\/)(package|project|nx|turbo)\.jsonc?$|^pnpm-workspace\.yaml$/;

export interface WatchObserver extends Progress {
  /** A save has made what was shown stale. */
  onBegin?(): void;
  /** One that is not final is the last one, with what the warm runner has shown of one saved file. */
  onReport(report: Report, isFinal: boolean): void;
  /** The working tree cannot be checked as it is, as with a config that does not parse. */
  onProblem(message: string): void;
}

/** Checks the working tree after each save, until `signal` aborts. It takes no lock, and writes no report. */
export async function watch(
  options: { cwd: string; base?: string; signal: AbortSignal },
  observer: WatchObserver,
): Promise<void> {
  const root = findWorkspaceRoot(options.cwd);
  const base = options.base ?? defaultBranchOf(root);
  const [saved, events, tests] = [new Set<string>(), new EventEmitter(), new TestFinder()];
  let [current, projects, last]: [AbortController?, Project[]?, LastRun?] = [];

  const requestIn = (folder: Folder) => ({
    lockId: randomUUID(),
    base,
    rerun: () => rerunCommand(folder, { base }),
  });

  /** What the warm runner alone can tell of one saved file. */
  async function preview(
    file: string,
    run: LastRun,
    lanes: Lanes,
    signal: AbortSignal,
  ): Promise<Report | undefined> {
    if (!looksLikeUnitTest(file))
      return withGapsOfSource(file, run, tests, { request: requestIn(run.workspace.folder), lanes, signal });
    const closed = await gapsClosedBy(file, run, tests, { lanes, signal });
    const findings = run.report.findings.filter(({ gap }) => !closed.some(({ id }) => id === gap));
    return closed.length > 0 ? { ...run.report, findings } : undefined;
  }

  async function check(files: string[], lanes: Lanes, signal: AbortSignal): Promise<void> {
    const [file, other] = files;
    const first = last && file && !other && (await preview(file, last, lanes, signal).catch(() => {}));
    signal.throwIfAborted();
    if (first) observer.onReport(first, false);

    const folder = openFolder(root);
    const runner = chooseRunner({ folder, signal, output() {} });
    if (!projects || files.some((one) => CHANGES_PROJECTS.test(one))) projects = await runner.projects();
    const workspace = openWorkspace(folder, projects);
    const host: Placement = {
      select(checks, scope) {
        // The replay needs the coverage of every test, and the other tools are not made for each save.
        const kinds = checks.filter((one) => measuresLines(one) || one.undoes).map(({ kind }) => kind);
        return select(checks, workspace.projects, scope, { checks: kinds });
      },
      servicesOf: (one) => servicesOf(one, workspace.projects, runner),
      testFilesOf: (one, scope) => tests.testFilesOf(one, scope),
    };
    const run = await Run.apart(workspace, requestIn(folder), host, async (planned) => {
      const ready = await prepare(
        planned.selected,
        workspace.projects,
        runner,
        planned.leaveOut.bind(planned),
      );
      await planned.collect(ready, { ...onlyWithWork(observer), signal, lanes });
      if (!signal.aborted) for (const one of ready) tests.note(one, planned.evidenceOf(one));
    });
    signal.throwIfAborted();
    last = { workspace, plan: run.plan, report: run.judgeAll().report };
    observer.onReport(last.report, true);
  }

  function onSave(file: string): void {
    // What tests themselves write must not start them again.
    if (current && !languageOf(file) && !/\.(json|ya?ml)$/.test(file)) return;
    saved.add(file);
    current?.abort();
    events.emit('save');
  }

  async function loop(lanes: Lanes): Promise<void> {
    for (let files: string[] = []; !options.signal.aborted;) {
      current = new AbortController();
      const signal = AbortSignal.any([options.signal, current.signal]);
      observer.onBegin?.();
      await check(files, lanes, signal).catch(
        (error: unknown) => signal.aborted || observer.onProblem(messageOf(error)),
      );
      current = undefined;
      if (saved.size === 0) await once(events, 'save', { signal: options.signal }).catch(() => {});
      await delay(QUIET_MS);
      files = [...new Set([...(signal.aborted ? files : []), ...saved])];
      saved.clear();
    }
  }

  await followSaves(root, onSave, options.signal);
  await Lanes.use(root, loop, options.signal);
}
