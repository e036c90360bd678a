import assert from 'node:assert/strict';
import { entriesOf, mergeAll } from './scenarios.mjs';

/** Their results depend on more than tracked files. */
const NEVER_CACHED = ['schemathesis', 'osv', 'scorecard'];

export async function runWeak(workspace, scenarios, tally) {
  console.log('\nThe weak change');
  workspace.git('switch', '--quiet', '--create', 'change');
  workspace.write(mergeAll(scenarios, ({ weak }) => weak)).commit('Plant the faults');
  const { exitCode, output, report } = await workspace.gate();

  await tally.expect('the gate fails', () => assert.ok(exitCode > 0, `Nx did not fail:\n${output}`));
  for (const scenario of scenarios) {
    await tally.expect(`${scenario.name} reports its planted fault`, () =>
      scenario.assertWeak(report, workspace.root),
    );
  }
}

export async function runStrong(workspace, scenarios, tally) {
  console.log('\nThe strengthened change');
  workspace.write(mergeAll(scenarios, ({ strong }) => strong)).commit('Mend the faults');
  await expectPass(await workspace.gate(), scenarios, tally, () => ['passes', () => {}]);
}

export async function runAgain(workspace, scenarios, tally) {
  console.log('\nThe same change again');
  const result = await workspace.gate();
  await expectPass(result, scenarios, tally, (kind) =>
    NEVER_CACHED.includes(kind)
      ? ['runs again', ({ cached }) => assert.equal(cached, false, 'It came from the cache.')]
      : ['comes from the cache', ({ cached }) => assert.equal(cached, true, 'Its tool ran again.')],
  );
  return result.report;
}

async function expectPass({ exitCode, output, report }, scenarios, tally, expectationFor) {
  await tally.expect('the gate passes', () => assert.equal(exitCode, 0, `Nx failed:\n${output}`));
  for (const scenario of scenarios) {
    for (const kind of scenario.kinds) {
      const [title, assertEntry] = expectationFor(kind);
      await tally.expect(`${scenario.name}: ${kind} ${title}`, () => {
        const entries = entriesOf(report, scenario, kind);
        assert.ok(entries.length > 0, 'The report has no such check.');
        for (const entry of entries) {
          assert.equal(entry.status, 'passed', `${entry.project} is ${entry.status}: ${entry.summary}`);
          assertEntry(entry);
        }
      });
    }
  }
}
