import {
  groupBy,
  isKilled,
  keepStart,
  runtimeOf,
  type Mutant,
  type SourceEdit,
  type TextEdit,
} from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import { Trials, type Decision, type Fault } from '@codedecay/trials';
import type { CollectContext, Collected } from '../adapter';

export interface UndoPlan {
  budgetMs?: number;
}

type Context = CollectContext<UndoPlan>;

const BUDGET_MS = 60_000;
/** One edit needs a run with nothing planted, its trial, a sign that the tests load it, and a control. */
const RUNS_FOR_AN_EDIT = 5;
const DIFF_LENGTH = 600;
const DOES_NOT_LOAD: Decision = { status: 'invalid' };

/** Puts each edit back as the base had it, to see whether any test notices. */
export async function collectUndo(context: Context): Promise<Collected> {
  const languages = [context, ...context.engine.creditors()].flatMap(({ check }) =>
    check.suites.flatMap((suite) => runnerOf(suite).languages),
  );
  const isTested = ({ file }: SourceEdit) => languages.includes(runtimeOf(file) ?? '');
  const coverage = context.engine.baseline();
  const edits = (context.change.edits ?? []).filter(
    (edit) => isTested(edit) && !coverage?.coverage?.excluded.includes(edit.file),
  );
  if (edits.length === 0) return { skipped: 'The change edits no existing code.', isIdle: true };
  context.requireCommands();

  const { budgetMs = Math.max(BUDGET_MS, RUNS_FOR_AN_EDIT * (coverage?.durationMs ?? 0)) } = context.plan;
  const trials = new Trials(context.engine, budgetMs);
  async function decide(some: SourceEdit[], editsOf: (edit: SourceEdit) => TextEdit[] | undefined) {
    // Widened, several edits may come to the same fault.
    const alike = groupBy(some.filter(editsOf), (edit) => JSON.stringify([edit.file, editsOf(edit)]));
    const faults = [...alike.values()].map((same) => ({ same, ...toFault(same, editsOf) }));
    const decisions = await trials.decide(faults);
    return new Map(faults.flatMap((fault) => fault.same.map((edit) => [edit, decisions.get(fault)])));
  }
  async function tryAll(some: SourceEdit[]): Promise<Mutant[]> {
    const first = await decide(some, (edit) => (edit.lacks ? undefined : edit.edits));
    const second = await decide(
      some.filter((edit) => first.get(edit)?.status === 'invalid'),
      widened,
    );
    return some.map((edit) =>
      describe(edit, trials.textOf(edit.file), second.get(edit) ?? first.get(edit) ?? DOES_NOT_LOAD),
    );
  }

  const wholes = await tryAll(edits);
  // A tested edit would hide an untested one beside it.
  const split = edits.map(({ file, name, parts = [] }, at) =>
    isKilled(wholes[at] as Mutant) ? parts.map((part) => ({ file, name, ...part })) : [],
  );
  const tried = await tryAll(split.flat());
  const results = wholes.flatMap((whole, at) => {
    // A part that does not compile by itself shows nothing.
    const parts = tried.splice(0, split[at]?.length).filter(({ status }) => status !== 'invalid');
    return parts.every(isKilled) ? [whole] : parts;
  });
  const report = trials.report();
  return report.failure || report.skipped ? report : { ...report, edits: results };
}

function toFault(same: SourceEdit[], editsOf: (edit: SourceEdit) => TextEdit[] | undefined): Fault {
  const [first] = same as [SourceEdit];
  return { file: first.file, line: first.line, place: first.place, edits: editsOf(first) ?? [] };
}

/** An import that only the new code uses, or a type that has changed, says nothing about behaviour. */
function widened({ file, edits, wider }: SourceEdit): TextEdit[] | undefined {
  return /\.[cm]?tsx?$/.test(file) ? [{ start: 0, end: 0, text: '// @ts-nocheck\n' }, ...edits] : wider;
}

function describe(
  { file, line, endLine, name, edits }: SourceEdit,
  text: string,
  decision: Decision,
): Mutant {
  const [now, was] = [
    edits.map(({ start, end }) => text.slice(start, end)),
    edits.map((edit) => edit.text),
  ].map((parts) => parts.join('').split(/\r?\n/)) as [string[], string[]];
  const only = (lines: string[], others: string[]) =>
    keepStart(
      lines.filter((one) => !others.some((other) => other.trim() === one.trim())).join('\n'),
      DIFF_LENGTH,
    );
  const diff = { before: only(now, was), after: only(was, now) };
  return { file, line, endLine, mutator: 'undo', description: name, diff, edits, ...decision };
}
