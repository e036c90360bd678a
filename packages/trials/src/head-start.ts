import { isScript, readText, stemOf } from '@codedecay/core';
import { warmStepsOf } from '@codedecay/suites';
import type { TrialContext } from './in-copy';
import { warmKey } from './lanes/warm-key';

const LIMIT_MS = 60_000;

/**
 * Starts a check's runner while its coverage still runs, and has it compile what the tests of some files load.
 * Where that is done before the coverage is, a second runner follows. No test runs, and the hook ends a runner that reaches for anything outside its copy.
 */
export function giveHeadStart(context: TrialContext, changed: string[], isEarly: () => boolean): void {
  const { check, folder, lanes, memory } = context;
  const suite = check.suites.find(
    (one) => !one.problem && one.before.length === 0 && warmStepsOf(one, folder).includes('reload'),
  );
  if (!suite || memory.hasSeenTheChange()) return;
  const key = warmKey(context, suite);
  lanes.prepare(key, isEarly, async (lane) => {
    const options = {
      key,
      limitMs: LIMIT_MS,
      signal: lanes.signal,
      phase: 'early',
      refusesShared: true,
    } as const;
    const { runner } = (await lane.warmUp(context, suite, {}, options)) ?? {};
    const files = runner?.hello.files ?? [];
    const file =
      files.find((path) => changed.map(stemOf).includes(stemOf(lane.fileAt(path) ?? ''))) ?? files[0];
    const own = file && lane.fileAt(file);
    if (own) {
      // With a text that its cache knows, a compiler would put off most of its start.
      if (isScript(own)) lane.lay({ [own]: `${readText(file)}\n// ${Date.now()}\n` });
      await runner?.prime(file, LIMIT_MS);
      lane.lay({});
    }
    lane.log.enter('clean');
    lane.copy.reset();
    lane.events(context);
  });
}
