import { failuresOf } from '@codedecay/testing';
import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';

// The least that shows that a combination works, so that each run of the tests can afford a second one.
scenario('a first change', ['jest'], (context) => {
  it('fails at its gap, and passes from the cache once that gap is accepted, unless the base forbids it', async () => {
    const shipping = shippingIn(context.jest, context.extension);
    const sandbox = (await startOver(context.sandbox, { config: COVERAGE_ONLY })).write(
      shipping.files(TESTS.paid),
    );
    const weak = await sandbox.gate();
    expect([weak.exitCode, failuresOf(weak.report)]).toEqual([1, [`uncovered ${shipping.source}:4`]]);

    await sandbox.must(`codedecay accept ${shipping.source}:4 --reason "Comes next week"`);
    const { exitCode, report, ran } = await sandbox.gate();
    expect([exitCode, report.accepted.length, report.findings.map(({ rule }) => rule), ran]).toEqual([
      0,
      1,
      ['accepted'],
      [],
    ]);

    sandbox.git('stash', '--quiet', '--include-untracked');
    (await sandbox.configure({ ...COVERAGE_ONLY, gate: { loosened: 'fail' } })).commit().git('stash', 'pop');
    const refused = await sandbox.gate();
    expect([refused.exitCode, failuresOf(refused.report)]).toEqual([
      1,
      ['accepted .codedecay/accepted.yml:4'],
    ]);
  });
});
