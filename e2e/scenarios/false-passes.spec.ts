import { globSync } from 'tinyglobby';
import { setTimeout as delay } from 'node:timers/promises';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { classesOf, entryOf, failuresOf } from '@codedecay/testing';
import { leftoversIn } from '../lab/leftovers.mjs';
import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';

scenario('ways to a false pass under Nx', ['nx', 'vitest'], (context) => {
  const { vitest, extension } = context;
  const shipping = shippingIn(vitest, extension);
  const config = { projects: { [vitest.name]: COVERAGE_ONLY } };
  const weakChange = async () =>
    (await startOver(context.sandbox, { config })).write(shipping.files(TESTS.paid));
  const gap = [`uncovered ${shipping.source}:4`];

  it('refuses a head that is not checked out, and a base with no shared history', async () => {
    const sandbox = (await weakChange()).commit();
    const otherHead = await sandbox.run(`${sandbox.gateCommand('HEAD~2')} --head=HEAD~1`);
    expect([otherHead.exitCode, otherHead.report.findings[0].message]).toEqual([
      1,
      expect.stringContaining('not the commit that is checked out'),
    ]);
    const unrelated = await sandbox.gate(sandbox.git('commit-tree', '-m', 'unrelated', 'HEAD~1^{tree}'));
    expect([unrelated.exitCode, unrelated.report.findings[0].message]).toEqual([
      1,
      expect.stringContaining('shares no history'),
    ]);
  });

  it("takes neither an earlier command's base nor its evidence", async () => {
    const sandbox = (await weakChange()).commit();
    const command = `nx run ${vitest.name}:codedecay-execute`;
    expect((await sandbox.run(command, { NX_BASE: 'HEAD' })).exitCode).toBe(0);
    const alone = await sandbox.run(`${command} --exclude-task-dependencies`, { NX_BASE: 'HEAD' });
    expect([alone.exitCode, alone.report.summary.status]).toEqual([1, 'error']);
    const noBase = await sandbox.run(command);
    expect([noBase.report.scope.kind, failuresOf(noBase.report)]).toEqual(['all', gap]);
  });

  it('calls changed lines that --files left out unmeasured, and never passes over a name with accents', async () => {
    const sandbox = await weakChange();
    const narrowed = await sandbox.run('nx affected -t codedecay-execute --files=package.json.md');
    expect(classesOf(narrowed.report)).toEqual({ [shipping.source]: { unmeasured: [2, 3, 4, 6] } });

    await startOver(sandbox, { config });
    const accented = await sandbox
      .write({ [`${vitest.root}/src/café.${extension}`]: 'export const open = () => 1;\n' })
      .gate();
    // Nx 22 selects no project for it, which is an error; later ones find the uncovered line.
    expect([accented.exitCode, failuresOf(accented.report)]).toEqual([
      1,
      [expect.stringMatching(/^(uncovered .*café|check-left-out)/)],
    ]);
  });

  it("leaves the report alone for other commands, and fails at once when a check's command starts the gate", async () => {
    const sandbox = await startOver(context.sandbox, {
      config: { commands: { test: 'nx run codedecay:codedecay-execute' } },
    });
    expect((await sandbox.must(`nx test ${vitest.name}`)).report).toBeUndefined();
    const { exitCode, report } = await sandbox.run('nx run codedecay:codedecay-execute');
    expect([exitCode, report.results[0].stdout + report.results[0].stderr]).toEqual([
      1,
      expect.stringMatching(/would wait for itself|Recursive task/),
    ]);
  });
});

scenario('faults', ['vitest'], (context) => {
  const { vitest, extension } = context;
  const shipping = shippingIn(vitest, extension);
  const config = { projects: { [vitest.name]: COVERAGE_ONLY } };
  const gap = [`uncovered ${shipping.source}:4`];

  it('lets two runs with different bases take turns, and poisons no cache', async () => {
    const sandbox = (await startOver(context.sandbox, { config }))
      .write(shipping.files(TESTS.paid))
      .commit()
      .append(shipping.source, '// A note.\n');
    const runs = await Promise.all(
      ['HEAD', 'HEAD~1'].map((base) => sandbox.start(sandbox.gateCommand(base))),
    );
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 1]);
    const after = await sandbox.gate('HEAD~1');
    expect([after.ran, failuresOf(after.report)]).toEqual([[], gap]);
  });

  it('caches nothing of a run during which a test was edited', async () => {
    // The edit comes after the task runner has hashed the files, and before the runner loads them.
    const command = `cp "$LAB_TRACE.spec" src/shipping.spec.${extension}; vitest run --coverage --coverage.reporter=json`;
    const coverage = { command, reportPaths: 'coverage', failOn: 'uncovered' };
    const sandbox = await startOver(context.sandbox, {
      config: { projects: { [vitest.name]: { toolAdapters: { coverage } } } },
      files: { '.gitignore': `${context.sandbox.read('.gitignore')}coverage\n` },
    });
    const gateWhileSaving = (...tests) => {
      writeFileSync(`${sandbox.traceFile}.spec`, shipping.files(...tests)[shipping.spec]);
      return sandbox.write(shipping.files(TESTS.paid)).gate();
    };
    const edited = await gateWhileSaving(TESTS.paid, TESTS.free);
    const undone = await gateWhileSaving(TESTS.paid);
    expect([edited.report.summary.status, failuresOf(undone.report)]).toEqual(['error', gap]);
  });

  it('does not pass on cached evidence that was altered', async () => {
    const sandbox = (await startOver(context.sandbox, { config })).write(
      shipping.files(TESTS.paid.replace('a tenth', '10%')),
    );
    await sandbox.gate();
    const isTurbo = !sandbox.isNx;
    for (const file of globSync(isTurbo ? 'turbo/*.tar.zst' : 'nx/**/evidence.json', {
      cwd: sandbox.folder,
      dot: true,
      absolute: true,
    })) {
      writeFileSync(
        file,
        isTurbo
          ? readFileSync(file).subarray(0, 100)
          : readFileSync(file, 'utf8').replace(
              /("(?:lines|refined)":")([-01]*)/g,
              (_, key, lines) => key + lines.replaceAll('0', '1'),
            ),
      );
    }
    const { exitCode, report } = await sandbox.gate();
    // Turborepo notices a damaged archive itself, and runs the check again.
    expect([exitCode, entryOf(report, 'coverage').status]).toEqual([1, isTurbo ? 'failed' : 'error']);
  });

  it('leaves no process, no lock and no verdict when the whole run is killed', async () => {
    const hang =
      "it('hangs', async () => { appendFileSync(process.env.LAB_TRACE + '.hung', ''); await new Promise(() => {}); }, 600000);\n";
    const sandbox = (await startOver(context.sandbox, { config })).write(shipping.files(hang));
    const before = sandbox.report();
    const running = sandbox.start(`exec ${sandbox.gateCommand()}`, { NX_DAEMON: 'false' });
    while (!existsSync(`${sandbox.traceFile}.hung`)) await delay(100);
    running.kill('SIGKILL');
    if (sandbox.env.NX_DAEMON === 'true' && sandbox.isNx) await sandbox.run('nx daemon --stop');

    expect([await leftoversIn(sandbox.root), sandbox.report()]).toEqual([[], before]);
    const next = await sandbox.write(shipping.files(TESTS.paid.replace('a tenth', 'ten percent'))).gate();
    expect(failuresOf(next.report)).toEqual(gap);
  });
});
