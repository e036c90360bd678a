// Stryker loads this as a plugin: a reporter that orders the mutants and keeps the results so far, and an ignorer.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { whyIgnored } from './stryker-ignore.inside.mjs';

/** @typedef {import('@stryker-mutator/api/core').MutantTestPlan} Plan */
/** @typedef {import('@stryker-mutator/api/core').Location} Location */

/** @type {import('./wrapper').WrapperRun} */
const { progressFile, root, skipped, skipArid, stopAt, targets } = JSON.parse(
  readFileSync(new URL('run.json', import.meta.url), 'utf8'),
);

/** Stryker's own report comes only at its end. This one has the same form, with `Pending` for what is to come. */
class Progress {
  /** @type {Record<string, { tests: { id: string, name: string }[] }>} */
  testFiles = {};
  /** @type {Map<string, { fileName: string }>} */
  mutants = new Map();
  savedAt = 0;

  /** @param {import('@stryker-mutator/api/report').DryRunCompletedEvent} event */
  onDryRunCompleted({ result }) {
    for (const { id, name, fileName = '' } of result.tests)
      (this.testFiles[fileName.replace(/^.*\/sandbox-[^/]+\//, '')] ??= { tests: [] }).tests.push({
        id,
        name,
      });
  }

  /** @param {{ mutantPlans: Plan[] }} event Stryker goes on with this same list. */
  onMutationTestingPlanReady({ mutantPlans }) {
    /** @type {Map<string, number>} */
    const taken = new Map();
    /** @type {Map<Plan, number>} */
    const turns = new Map();
    for (const plan of mutantPlans) {
      const { fileName, location, replacement } = plan.mutant;
      const { start, end } = fromOne(location);
      const file = relative('.', fileName);
      const id = JSON.stringify([root + file, start.line, start.column, end.line, end.column, replacement]);
      const status = !isWanted(file, { start, end }) ? 'Ignored' : skipped.includes(id) && 'Pending';
      if (status && !plan.mutant.status)
        Object.assign(plan, { plan: 'EarlyResult', mutant: { ...plan.mutant, status } });
      this.note({ ...plan.mutant, location: { start, end }, status: plan.mutant.status ?? 'Pending' });

      const line = `${start.line}:${file}`;
      if (!plan.mutant.status) taken.set(line, (taken.get(line) ?? 0) + 1);
      turns.set(plan, taken.get(line) ?? 0);
    }
    mutantPlans.sort((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
    this.save();
  }

  /** @param {import('@stryker-mutator/api/core').MutantResult} result */
  onMutantTested(result) {
    this.note(result);
    // What is left of the budget goes to the controls and the confirmations.
    const isOver = stopAt !== undefined && Date.now() > stopAt && result.testsCompleted !== undefined;
    if (isOver || Date.now() - this.savedAt > 200) this.save();
    if (isOver) process.exit(0);
  }

  onMutationTestReportReady() {
    this.save();
  }

  /** @param {import('@stryker-mutator/api/core').MutantResult} mutant */
  note(mutant) {
    this.mutants.set(mutant.id, mutant);
  }

  save() {
    /** @type {Record<string, { language: string, source: string, mutants: object[] }>} */
    const files = {};
    for (const { fileName, ...mutant } of this.mutants.values()) {
      const file = relative('.', fileName);
      files[file] ??= { language: 'javascript', source: readFileSync(fileName, 'utf8'), mutants: [] };
      files[file].mutants.push(mutant);
    }
    const { testFiles } = this;
    const report = { schemaVersion: '1.0', thresholds: { high: 80, low: 60 }, projectRoot: process.cwd() };
    writeFileSync(`${progressFile}.new`, JSON.stringify({ ...report, files, testFiles }));
    renameSync(`${progressFile}.new`, progressFile);
    this.savedAt = Date.now();
  }
}

/** @param {Location} location Counted from 0. */
function fromOne({ start, end }) {
  const shift = (/** @type {Location['start']} */ at) => ({ line: at.line + 1, column: at.column + 1 });
  return { start: shift(start), end: shift(end) };
}

/**
 * Some files can only be given to Stryker whole.
 * @param {string} file
 * @param {Location} location
 */
function isWanted(file, { start, end }) {
  const { spans = [] } = targets.find((target) => target.file === file) ?? {};
  return spans.some(
    ({ line, column, endLine, endColumn }) =>
      (start.line - line || start.column - column) >= 0 &&
      (end.line - endLine || end.column - endColumn) <= 0,
  );
}

export const strykerPlugins = [
  { kind: 'Reporter', name: 'codedecay', factory: () => new Progress() },
  {
    kind: 'Ignore',
    name: 'codedecay',
    value: {
      shouldIgnore: (/** @type {Parameters<typeof whyIgnored>[0]} */ path) => whyIgnored(path, skipArid),
    },
  },
];
