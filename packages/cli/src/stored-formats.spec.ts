import { join } from 'node:path';
import { createJobs } from '@codedecay/lock';
import { openWorkspace, reportOnRuns } from '@codedecay/pipeline';
import { classesOf, createWorkspace, failuresOf, TestWorkspace } from '@codedecay/testing';

const stored = new TestWorkspace(join(import.meta.dirname, '../fixtures/0.5.0'));
const shop = () => createWorkspace(stored.json('workspace.json')).withTools().commit();
const open = (...folders) =>
  reportOnRuns(
    openWorkspace(shop().root),
    folders.map((folder) => stored.path(folder)),
    () => {},
  );

describe('what 0.5.0 stored', () => {
  it('a config keeps its settings and its policies', () => {
    const { config, warnings } = openWorkspace(
      shop().write({ '.codedecay/config.yml': stored.read('config.yml') }).root,
    );
    expect(warnings).toEqual([]);
    expect(config).toMatchObject({
      toolAdapters: { coverage: { minPercent: 80 } },
      projects: { price: { toolAdapters: { stryker: { minScore: 80 } } } },
      gate: { credit: 'own', unmeasured: 'warn' },
    });
  });

  it('a run opens whole', async () => {
    const { change, findings, toolAdapters } = stored.json('run/report.json');
    expect(await open('run')).toMatchObject({ change, findings, toolAdapters });
  });

  it('shards merge into the verdict of the whole run', async () => {
    const [merged, whole] = [await open('shard-1', 'shard-2'), stored.json('run/report.json')];
    expect([failuresOf(merged), classesOf(merged)]).toEqual([failuresOf(whole), classesOf(whole)]);
  });

  it.each([
    ['a rewrite', 'p/price/i.js', 'n * 2', 'n + n', 'completed'],
    ['another result', 'p/price/i.js', 'n * 2', 'n * 3', 'failed'],
    ['another flag for the runner', 'p/price/package.json', '--ci', '--setupFiles=./i.js', 'blocked'],
    ['another config for the runner', 'p/price/jest.config.json', '{}', '{ "bail": 1 }', 'blocked'],
  ])('a baseline verifies %s', async (_, file, from, to, state) => {
    const baseline = stored.json('baseline.json');
    const workspace = shop().write({ [`.git/codedecay/baselines/${baseline.id}.json`]: baseline });
    const jobs = createJobs(workspace.edit(file, from, to).root);
    expect(await jobs.status(jobs.verify(baseline.id).job_id, Infinity)).toMatchObject({ state });
  });
});
