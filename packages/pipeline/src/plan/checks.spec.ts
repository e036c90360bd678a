import { createWorkspace } from '@codedecay/testing';
import { openWorkspace } from '../workspace/workspace';
import { planChecks } from './checks';

const FILES = {
  'package.json': { workspaces: ['packages/*'] },
  'nx.json': {
    targetDefaults: {
      test: { dependsOn: ['^build'], inputs: ['{workspaceRoot}/shared.json', { env: 'TZ' }] },
    },
  },
  'jest.preset.js': "require('./tools/setup');",
  'tools/setup.js': '',
  'packages/api/package.json': { name: '@acme/api', nx: { tags: ['server'] } },
  'packages/api/jest.config.js': "module.exports = { preset: '../../jest.preset.js' };",
  'packages/api/fixtures/app/package.json': {},
  'packages/api/admin/project.json': { name: 'admin' },
  'packages/old/package.json': {
    name: 'legacy-ui',
    scripts: { test: 'vitest --watch --reporter dot --globals' },
  },
};

function plan(config) {
  const checks = planChecks(
    openWorkspace(createWorkspace(FILES).configure({ gate: { lost: 'off' }, ...config }).root),
  );
  return Object.fromEntries(checks.map((check) => [check.id, check]));
}

describe('planning', () => {
  it('gives a top-level entry to each project that it fits', () => {
    const checks = plan({ toolAdapters: { coverage: true } });
    expect(Object.keys(checks)).toEqual(['@acme/api:coverage', 'legacy-ui:coverage']);
    expect(checks['@acme/api:coverage']).toMatchObject({
      nestedRoots: ['packages/api/admin'],
      dependsOn: ['^build'],
      env: ['TZ'],
      cache: true,
    });
    expect(checks['@acme/api:coverage'].inputs).toEqual(
      expect.arrayContaining(['jest.preset.js', 'tools/setup.js', 'shared.json']),
    );
    expect(checks['legacy-ui:coverage'].command).toMatch(/^vitest run --globals --reporter=default/);
  });

  it('makes workspace checks of entries with a command or that fit no project, and of commands and probes', () => {
    const checks = plan({
      commands: { test: 'a' },
      probes: [{ name: 'p', command: 'b' }],
      toolAdapters: { coverage: { command: 'c' }, playwright: true },
    });
    expect(Object.keys(checks)).toEqual([
      'codedecay:commands',
      'codedecay:probes',
      'codedecay:playwright',
      'codedecay:coverage',
    ]);
  });

  it('merges entries by name, glob and tag, the later winning key by key', () => {
    const checks = plan({
      toolAdapters: { coverage: { minPercent: 80, inputs: ['top.json'], timeoutMs: 5 } },
      projects: {
        '*': { toolAdapters: { coverage: { minPercent: 70 } } },
        'tag:server': { toolAdapters: { coverage: { inputs: ['../own.json'], advisory: true } } },
        'legacy-*': { toolAdapters: { coverage: false } },
      },
    });
    expect(Object.keys(checks)).toEqual(['@acme/api:coverage', 'admin:coverage']);
    expect(checks['@acme/api:coverage']).toMatchObject({
      timeoutMs: 5,
      thresholds: { minPercent: 70, advisory: true },
    });
    expect(checks['@acme/api:coverage'].inputs.filter((input) => /own|top/.test(input))).toEqual([
      'packages/own.json',
    ]);
  });

  it("limits a check by its own timeout, else by safety's, else by its adapter's", () => {
    const timeouts = (safety) =>
      Object.values(
        plan({
          safety,
          toolAdapters: { playwright: { command: 'a', timeoutMs: 1 }, pact: { command: 'b' } },
        }),
      ).map(({ timeoutMs }) => timeoutMs);
    expect([timeouts({ commandTimeoutMs: 2 }), timeouts({})]).toEqual([
      [1, 2],
      [1, 180_000],
    ]);
  });

  it('runs no prerequisite and caches nothing while commands are off', () => {
    expect(
      plan({ safety: {}, toolAdapters: { coverage: { dependsOn: ['build'] } } })['@acme/api:coverage'],
    ).toMatchObject({ dependsOn: [], cache: false });
  });
});
