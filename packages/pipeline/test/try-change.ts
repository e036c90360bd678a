// Everything that the judge needs, made in memory: no git, no disk and no tool.
import { toRanges } from '@codedecay/core';
import { toReported } from '@codedecay/report';
import { createScope } from '../src/change/scope';
import { judge } from '../src/judge/judge';

const EVIDENCE_KINDS = { coverage: 'coverage', stryker: 'mutation', commands: 'execution' };

/** `a` and `b` lie in folders of those names, and `b` depends on `a`. */
const PROJECTS = [
  { name: 'a', root: 'a', dependencies: [] },
  { name: 'b', root: 'b', dependencies: ['a'] },
];

/** A file of that many statements. */
export const statements = (count) => Array.from({ length: count }, (_, at) => `call(${at + 1});\n`).join('');

/** Coverage from line tables, such as `{ 'a/x.js': '10-' }`: ran, did not run, not measured. */
export function coverageOf(files, more = {}) {
  const entries = Object.entries(files).map(([file, own]) => [
    file,
    typeof own === 'string' ? { lines: own } : own,
  ]);
  return { files: Object.fromEntries(entries), languages: ['javascript'], excluded: [], ...more };
}

/**
 * `files` maps a path to its text, which is then all new, or to `{ text, changed: [lines], ...change }`.
 * `checks` maps an id to its evidence, with `thresholds`, other fields of the `check`, and `isSelected`.
 */
export function tryChange({
  files = {},
  checks = {},
  gate = {},
  base = 'base-commit',
  only = undefined,
  plan = {},
  edited = [],
}) {
  const described = Object.entries(files).map(([file, own]) => ({
    file,
    ...(typeof own === 'string' ? { text: own } : own),
  }));
  const settings = { scope: 'changed', exclude: [], unmeasured: 'warn', ...gate };
  const changes = base ? described.filter(({ changed }) => changed?.length !== 0).map(changeOf) : [];
  const textOf = (file) => described.find((one) => one.file === file)?.text;
  const scope = createScope(
    { base: base ?? undefined, head: 'head-commit', files: changes },
    PROJECTS,
    settings,
    textOf,
  );

  const planned = Object.entries(checks).map(([id, { thresholds = {}, check }]) => {
    const [project, kind] = id.split(':');
    const names = {
      id,
      project,
      kind,
      adapter: kind,
      name: kind,
      command: `run ${kind}`,
      rerun: `again ${id}`,
    };
    return {
      ...names,
      evidenceKind: EVIDENCE_KINDS[kind] ?? 'test',
      root: project === 'codedecay' ? '.' : project,
      nestedRoots: [],
      keyDigest: 'key',
      inputs: [],
      thresholds,
      ...check,
    };
  });
  const selected = planned.filter(({ id }) => checks[id].isSelected !== false);
  const evidenceOf = (id) =>
    checks[id].result ?? { key: 'key', runId: 'run', durationMs: 5, runs: [], ...checks[id] };
  const selection = { projects: ['a', 'b'], checks: selected.map(({ id }) => id), narrowed: false };
  const verdict = judge({
    plan: {
      runId: 'run',
      startedMs: 1000,
      config: { gate: settings },
      projects: PROJECTS,
      checks: planned,
      notices: [],
      snapshots: [],
      rerun: 'again',
      ...plan,
      selection: { ...selection, ...plan.selection },
    },
    scope,
    checks: selected,
    results: new Map(selected.map(({ id }) => [id, evidenceOf(id)])),
    only,
    edited,
    masks: { source: String, command: String },
    now: new Date(3000),
  });
  const { report, lcov } = toReported(verdict, '/top');
  return { ...JSON.parse(JSON.stringify(report)), lcov };
}

function changeOf({ text = '', changed, ...change }) {
  const ranges = changed ? toRanges(changed) : [[1, text.split('\n').length - 1]];
  const hunks = ranges.map(([first, last]) => ({ line: first, added: last - first + 1, removed: [] }));
  return { status: 'modified', modifiedMs: 100, hunks, ...change };
}
