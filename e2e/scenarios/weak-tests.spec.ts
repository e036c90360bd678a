import { classesOf, failuresOf } from '@codedecay/testing';
import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';

const LOOSE = TESTS.paid.replace('toBe(120)', 'toBeDefined()');

scenario('weak and weakened tests', ['jest', 'vitest', 'stryker'], (context) => {
  const subjects = [context.jest, context.vitest];
  const [onJest, onVitest] = subjects.map((subject) => shippingIn(subject, context.extension));
  // Each run changes the project on Jest and the one on Vitest at once.
  const both = (...tests) => ({ ...onJest.files(...tests), ...onVitest.files(...tests) });
  const at = (rule, line) =>
    [`${rule} ${onJest.source}:${line}`, `${rule} ${onVitest.source}:${line}`].sort();
  const withMutation = {
    projects: Object.fromEntries(
      subjects.map(({ name }) => [name, { toolAdapters: { coverage: true, stryker: true } }]),
    ),
  };

  it('calls a line weak until a test asserts on it, with the same lines with and without the runner', async () => {
    const sandbox = (await startOver(context.sandbox, { config: withMutation })).write(
      both(LOOSE, TESTS.free),
    );
    const weak = await sandbox.gate();
    expect([weak.exitCode, classesOf(weak.report)[onJest.source]]).toEqual([
      1,
      classesOf(weak.report)[onVitest.source],
    ]);
    expect(classesOf(weak.report)[onJest.source]).toEqual({ proven: [2], executed: [4], weak: [3, 6] });
    expect(weak.output).toContain('+   return total / 0.1;');

    const again = await sandbox.gate();
    expect([again.exitCode, again.ran]).toEqual([1, []]);
    const direct = await sandbox.run(
      `codedecay execute --base main --runner none --project ${context.vitest.name}`,
    );
    expect(classesOf(direct.report)[onVitest.source]).toEqual(classesOf(weak.report)[onVitest.source]);

    const proven = await sandbox.write(both(TESTS.paid, TESTS.free)).gate();
    expect([proven.exitCode, classesOf(proven.report)[onJest.source]]).toEqual([
      0,
      { proven: [2, 3, 6], executed: [4] },
    ]);
  });

  it('names the lines whose mutants only the old assertions killed', async () => {
    const sandbox = (
      await startOver(context.sandbox, { config: withMutation, files: both(TESTS.paid, TESTS.free) })
    ).write(both(LOOSE, TESTS.free));
    const { exitCode, report } = await sandbox.gate();
    expect([exitCode, [...new Set(failuresOf(report))].sort()]).toEqual([
      1,
      [...at('lost-assertion', 3), ...at('lost-assertion', 6)].sort(),
    ]);
    expect((await sandbox.gate()).ran).toEqual([]);
  });

  it('names the lines that a deleted test ran, and lets a moved one pass', async () => {
    const sandbox = (
      await startOver(context.sandbox, { config: COVERAGE_ONLY, files: both(TESTS.paid, TESTS.free) })
    ).write(both(TESTS.paid));
    const deleted = await sandbox.gate();
    expect([deleted.exitCode, failuresOf(deleted.report).sort()]).toEqual([1, at('lost-coverage', 4)]);
    expect(deleted.report.change.lost).toContainEqual({
      file: onJest.source,
      project: context.jest.name,
      lines: [4],
    });
    expect(sandbox.git('status', '--short').split('\n')).toHaveLength(2);

    for (const { spec, files } of [onJest, onVitest])
      sandbox.write({ [spec.replace('shipping', 'free')]: files(TESTS.free)[spec] });
    expect((await sandbox.gate()).exitCode).toBe(0);
  });
});
