import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { failuresOf } from '@codedecay/testing';
import fc from 'fast-check';
import pidtree from 'pidtree';
import { leftoversIn } from '../lab/leftovers.mjs';
import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';
import { CAN_MOUNT, mountSmallDisk } from '../lab/small-disk.mjs';

const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 2);
const LOCAL = '.codedecay/local';

// The change has a gap, so whatever goes wrong, a pass is a false one.
scenario('a fault at any point', ['vitest'], (context) => {
  const { vitest, extension } = context;
  const shipping = shippingIn(vitest, extension);
  const gap = [`uncovered ${shipping.source}:4`];
  const begin = () => startOver(context.sandbox, { config: { projects: { [vitest.name]: COVERAGE_ONLY } } });
  let edits = 0;
  const changeAnew = (sandbox) => sandbox.write(shipping.files(TESTS.paid, `// Edit ${edits++}.`));

  /** The ids of the runs that are stored. Each must be whole, and none a pass. */
  function storedRuns(local) {
    const runs = readdirSync(join(local, 'runs'));
    for (const folder of [...runs.map((run) => `runs/${run}`), 'report']) {
      const read = (file) => readFileSync(join(local, folder, file), 'utf8');
      expect(['failed', 'error']).toContain(JSON.parse(read('report.json')).summary.status);
      expect([read('report.html'), read('report.md')]).toEqual([
        expect.stringMatching(/<\/html>\s*$/),
        expect.stringMatching(/\n$/),
      ]);
    }
    return runs;
  }

  describe.each([
    ['the task runner', () => context.sandbox.gateCommand()],
    ['the command alone', () => 'codedecay execute --base main --runner none'],
  ])('under %s', (_, command) => {
    it(
      `survives SIGKILL for the tool, a task or the whole run, ${ROUNDS} times`,
      async () => {
        const sandbox = changeAnew(await begin());
        const started = Date.now();
        await sandbox.run(command());
        const duration = Date.now() - started;

        const moments = fc.sample(fc.noBias(fc.integer({ min: 15, max: 95 })), { seed: 6, numRuns: ROUNDS });
        for (const [round, percent] of moments.entries()) {
          const earlier = storedRuns(sandbox.path(LOCAL));
          const running = changeAnew(sandbox).start(`exec ${command()}`);
          await delay((duration * percent) / 100);
          // The list goes from the run's own process down to the tool's.
          const tree = await pidtree(running.pid, { root: true }).catch(() => []);
          const victim = tree.at([-1, 0, tree.length >> 1, -2][round % 4]);
          try {
            if (victim) process.kill(victim, 'SIGKILL');
          } catch {
            // It ended by itself meanwhile.
          }

          expect({ round, passes: (await running).exitCode === 0 }).toEqual({ round, passes: false });
          expect(await leftoversIn(sandbox.root)).toEqual([]);
          expect(storedRuns(sandbox.path(LOCAL))).toEqual(expect.arrayContaining(earlier.slice(-40)));
          expect(failuresOf((await sandbox.run(command())).report)).toEqual(gap);
        }
      },
      120_000 * ROUNDS,
    );
  });

  (CAN_MOUNT ? it : it.skip)(
    `survives a disk that fills up, ${ROUNDS} times (needs a user namespace to mount one)`,
    async () => {
      const sandbox = await begin();
      const env = { TMPDIR: join(sandbox.folder, 'tmp') };
      const local = [LOCAL, `${vitest.root}/${LOCAL}`].map((folder) => sandbox.path(folder));
      const disk = await mountSmallDisk(sandbox, [
        ...local,
        env.TMPDIR,
        sandbox.env.NX_CACHE_DIRECTORY,
        sandbox.env.TURBO_CACHE_DIR,
      ]);
      const gate = () => sandbox.run(disk.enter(sandbox.gateCommand()), env);
      const latest = () =>
        JSON.parse(readFileSync(disk.inside(join(local[0], 'report/report.json')), 'utf8'));
      try {
        changeAnew(sandbox);
        await gate();
        for (let round = 0; round < ROUNDS; round++) {
          const earlier = storedRuns(disk.inside(local[0]));
          changeAnew(sandbox);
          // A run needs about 100 KiB, so each round stops it at a later write.
          disk.leaveFree(4096 * Math.floor((20 * round) / ROUNDS));
          const { exitCode, output } = await gate();
          expect({ round, passes: exitCode === 0, output }).toEqual({
            round,
            passes: false,
            output: expect.stringMatching(/no space left|ENOSPC/i),
          });
          expect(storedRuns(disk.inside(local[0]))).toEqual(expect.arrayContaining(earlier));

          disk.leaveFree();
          await gate();
          expect([failuresOf(latest()), existsSync(disk.inside(join(local[0], 'lock.json')))]).toEqual([
            gap,
            false,
          ]);
        }
      } finally {
        await disk.unmount();
      }
    },
    120_000 * ROUNDS,
  );
});
