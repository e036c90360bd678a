import { classesOf, entryOf, failuresOf } from '@codedecay/testing';
import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';

scenario('set-up', [], (context) => {
  it('gives the expected targets, and changes nothing the second time', async () => {
    const { sandbox, workspace } = context;
    await sandbox.must(sandbox.initCommand());
    expect(sandbox.git('status', '--short')).toBe('');

    for (const [project, expected] of Object.entries(workspace.expectedTargets)) {
      const targets = sandbox.isNx
        ? JSON.parse((await sandbox.must(`nx show project ${project} --json`)).stdout).metadata.targetGroups
            .CodeDecay
        : JSON.parse(
            (await sandbox.must(`turbo run codedecay-execute --filter=${project} --dry=json`)).stdout,
          )
            .tasks.filter((task) => task.package === project && task.command !== '<NONEXISTENT>')
            .map(({ task }) => task);
      expect(targets.filter((name) => name !== 'codedecay-collect').sort()).toEqual(expected.toSorted());
    }
  });

  it('passes over a change that touches no project', async () => {
    const { exitCode, report, ran } = await context.sandbox
      .write({ 'NOTES.md': 'Nothing to test.\n' })
      .gate();
    expect({ exitCode, ran, failures: failuresOf(report) }).toEqual({ exitCode: 0, ran: [], failures: [] });
  });
});

scenario('the gate', ['jest', 'vitest'], (context) => {
  const { jest, dependent, vitest, extension, rootConfig } = context;
  const shipping = shippingIn(jest, extension);
  const begin = (config = COVERAGE_ONLY) => startOver(context.sandbox, { config });

  it('fails an untested change at its line, from the cache too, until a test mends it', async () => {
    const sandbox = (await begin()).write(shipping.files(TESTS.paid));
    const first = await sandbox.gate();
    expect(first.exitCode).toBe(1);
    expect(first.ran).toEqual([dependent.name, jest.name].sort());
    expect(classesOf(first.report)).toEqual({ [shipping.source]: { executed: [2, 3, 6], uncovered: [4] } });
    expect(first.output).toContain(`${shipping.source}:4`);
    expect(first.output).toContain('return 0;');
    expect(first.report.projects).toContainEqual(
      expect.objectContaining({ name: vitest.name, status: 'not_run' }),
    );
    expect(sandbox.read('.codedecay/local/report/report.md')).toContain(`${shipping.source}:4`);

    const again = await sandbox.run(first.report.findings[0].rerun);
    expect([again.exitCode, again.ran, failuresOf(again.report)]).toEqual([
      1,
      [],
      [`uncovered ${shipping.source}:4`],
    ]);
    expect(sandbox.read(`.codedecay/local/runs/${first.report.runId}/report.json`)).toContain(
      first.report.runId,
    );

    const mended = await sandbox.write(shipping.files(TESTS.paid, TESTS.free)).gate();
    expect([mended.exitCode, mended.report.summary.status]).toEqual([0, 'passed']);
    expect(mended.output).toContain('CodeDecay passed');
  });

  it('judges a new threshold without running a test', async () => {
    const sandbox = (await begin({ toolAdapters: { coverage: { minPercent: 80 } } })).write(
      shipping.files(TESTS.paid),
    );
    expect((await sandbox.gate()).exitCode).toBe(1);

    await sandbox.configure({ toolAdapters: { coverage: { minPercent: 75 } } });
    const { exitCode, ran, report } = await sandbox.commit('Lower the bar').gate('HEAD~1');
    // The changed config selects every project, and only the one that has never run does so now.
    expect([exitCode, ran]).toEqual([0, [vitest.name]]);
    expect(report.findings.map(({ rule }) => rule).sort()).toEqual(['loosened-config', 'uncovered']);
  });

  it('counts a new file that no test imports as uncovered', async () => {
    const { source, files } = shippingIn(vitest, extension);
    const { exitCode, report, ran } = await (await begin()).write({ [source]: files()[source] }).gate();
    expect([exitCode, ran]).toEqual([1, [vitest.name]]);
    expect(classesOf(report)).toEqual({ [source]: { uncovered: [2, 3, 4, 6] } });
  });

  it('names a failing test, and never caches it', async () => {
    const sandbox = (await begin()).write(shipping.files(TESTS.paid.replace('120)', '121)'), TESTS.free));
    for (const attempt of ['first', 'second']) {
      const { exitCode, report, ran, output } = await sandbox.gate();
      expect({ attempt, exitCode, failures: failuresOf(report) }).toEqual({
        attempt,
        exitCode: 1,
        failures: [`failed-test ${shipping.spec}:4`],
      });
      expect(ran).toContain(jest.name);
      expect(output).toContain('charges a tenth');
    }
  });

  it('fails when a root file that a test config reads is broken', async () => {
    const { exitCode, report } = await (
      await begin()
    )
      .append(rootConfig, 'throw new Error("broken");\n')
      .gate();
    expect([exitCode, entryOf(report, 'coverage', jest.name).status]).toEqual([1, 'error']);
  });

  it('skips with commands off, and does not replay the skip once they are on', async () => {
    const sandbox = (await begin({ ...COVERAGE_ONLY, safety: { allowCommands: false } })).write(
      shipping.files(TESTS.free),
    );
    const off = await sandbox.gate();
    expect([off.exitCode, off.ran, off.report.summary.status]).toEqual([0, [], 'skipped']);
    expect(off.output).toContain('safety.allowCommands');

    await sandbox.must(sandbox.initCommand());
    expect(failuresOf((await sandbox.gate()).report)).toEqual([`uncovered ${shipping.source}:6`]);
  });

  it('gives one clear error for a bad config and for a missing base', async () => {
    const sandbox = await begin();
    const missing = await sandbox.run(
      sandbox.isNx ? 'NX_BASE=nowhere nx run-many -t codedecay-execute' : sandbox.gateCommand('nowhere'),
    );
    expect([missing.exitCode > 0, missing.report.summary.status]).toEqual([true, 'error']);
    expect(missing.output.match(/The base "nowhere" does not exist/g)).toHaveLength(1);

    const bad = await sandbox
      .write({ '.codedecay/config.yml': 'toolAdapters:\n  coverage:\n    minPercent: most\n' })
      .gate();
    expect([bad.exitCode > 0, bad.report.summary.status]).toEqual([true, 'error']);
    expect(
      bad.output.match(/config\.yml:3: toolAdapters\.coverage\.minPercent: expected number/g),
    ).toHaveLength(1);
    if (sandbox.isNx) await sandbox.must(`nx build ${jest.name}`);
  });

  // It comes last, because the tool stays missing.
  it('gives one clear error for a missing tool', async () => {
    const sandbox = (await begin()).write({
      'node_modules/@vitest/coverage-v8': null,
      ...shippingIn(vitest, extension).files(TESTS.free),
    });
    const { exitCode, report, output } = await sandbox.gate();
    expect([exitCode, failuresOf(report)]).toEqual([1, ['missing-tool']]);
    // The mark tells the log from the Markdown report, which the command prints as well.
    expect(output.match(/✖ .* is not installed\. Run: .* @vitest\/coverage-v8/g)).toHaveLength(1);
  });
});
