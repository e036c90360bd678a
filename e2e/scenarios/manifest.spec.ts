import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createWorkspace } from '@codedecay/testing';
import { buildLab } from '../lab/build.mjs';
import { E2E, labJsonSchema, loadManifest, REPOSITORY } from '../lab/manifest.mjs';
import { resolvePlan } from '../lab/plan.mjs';
import { lab } from '../lab/scenario.mjs';

const manifest = loadManifest();

describe("the lab's manifest", () => {
  it('has each of its values tried by some combination', () => {
    const used = (pick) => new Set(Object.values(manifest.combinations).flatMap(pick));
    const [firstManager, firstToolchain] = [manifest.packageManagers, manifest.toolchains].map(
      (section) => Object.keys(section)[0],
    );
    expect(used(({ runners }) => runners.nx ?? [])).toEqual(new Set(Object.keys(manifest.runners.nx)));
    expect(used(({ runners }) => runners.turbo ?? [])).toEqual(new Set(Object.keys(manifest.runners.turbo)));
    expect(used(({ packageManager = firstManager }) => packageManager)).toEqual(
      new Set(Object.keys(manifest.packageManagers)),
    );
    expect(used(({ toolchain = firstToolchain }) => toolchain)).toEqual(
      new Set(Object.keys(manifest.toolchains)),
    );
    expect(used(({ neighbours }) => neighbours)).toEqual(
      new Set(['ours', ...Object.keys(manifest.neighbours)]),
    );
  });

  it('refuses a version that is not exact, with its line', () => {
    const file = createWorkspace({
      'lab.json': '{\n  // Note.\n  "runners": { "nx": { "a": "latest" }, "turbo": {} }\n}',
    }).path('lab.json');
    expect(() => loadManifest(file)).toThrow('lab.json:3: runners.nx.a: expected an exact version');
  });

  it('takes another version and a profile from the environment, and no remote source unasked', () => {
    const { workspaces } = resolvePlan(manifest, undefined, {
      NX_VERSION: '99.0.0',
      PROFILE: 'mine',
      MY_REPO: '/elsewhere',
    });
    expect([workspaces[0].packages.nx, workspaces.at(-1).source]).toEqual(['99.0.0', { path: '/elsewhere' }]);
    const remote = { workspaces: { far: { runner: 'nx', source: { git: 'file:///nowhere', ref: 'main' } } } };
    expect(() => resolvePlan({ ...manifest, ...remote }, undefined, {})).toThrow('allowRemote: true');
  });

  it('says where a workspace is missing', async () => {
    const plan = resolvePlan(manifest, undefined, { PROFILE: 'mine', MY_REPO: '/no/such/folder' });
    await expect(
      buildLab({ ...plan, workspaces: plan.workspaces.slice(-1) }, createWorkspace().root),
    ).rejects.toThrow('is not at /no/such/folder');
  });
});

describe('the generated files (run "npm run generate")', () => {
  it('are up to date', () => {
    expect(JSON.parse(readFileSync(join(E2E, 'lab.schema.json'), 'utf8'))).toEqual(labJsonSchema());
    const [{ root, runner }] = lab.workspaces;
    const packed = join(
      root,
      'node_modules/@codedecay',
      runner === 'nx' ? 'nx' : 'cli',
      'dist/THIRD_PARTY_NOTICES.md',
    );
    expect(readFileSync(join(REPOSITORY, 'THIRD_PARTY_NOTICES.md'), 'utf8')).toBe(
      readFileSync(packed, 'utf8'),
    );
  });
});
