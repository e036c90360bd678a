import { posix } from 'node:path';
import {
  compareText,
  globMatcher,
  groupBy,
  parseScript,
  placesIn,
  readText,
  scriptRangesOf,
  walk,
  type Mutant,
  type MutationTargets,
  type Span,
} from '@codedecay/core';
import type { CollectContext } from '../adapter';
import { answerFor } from './instrumenter';
import type { DrivenPlan } from './plan';
import { ARID_RULES } from './arid';
import { siteFinder } from './site';
import type { StrykerOptions } from './lister';
import { toSpan } from '../mutants';

export interface Listing {
  /** Each is `ignored`, or else `undecided`. */
  mutants: Mutant[];
  /** The user's own Stryker config, and the files that it leaves out. */
  options: StrykerOptions;
  leftOut: string[];
}

/** The mutants that lie wholly inside the targets. */
export async function listMutants(
  context: CollectContext<unknown>,
  plan: DrivenPlan,
  targets: MutationTargets,
): Promise<Listing> {
  const { folder } = context;
  const textOf = (file: string) => readText(folder.workspace.path(file));
  const spansOf = (file: string) => targets[file]?.map(toSpan) ?? [];
  const answer = await answerFor(context, plan, targets);
  const { options } = answer;
  const leftOut = Object.keys(targets).filter(
    (file) => !isWanted(posix.relative(folder.root, file), options),
  );
  const mutants = [...groupBy(answer.mutants, ({ fileName }) => fileName)].flatMap(([file, own]) => {
    const listed = own.map(({ location: { start, end }, mutatorName, replacement, status }) => ({
      ...{
        file,
        line: start.line + 1,
        column: start.column + 1,
        endLine: end.line + 1,
        endColumn: end.column + 1,
      },
      ...{
        mutator: mutatorName,
        replacement,
        status: status ? ('ignored' as const) : ('undecided' as const),
      },
    }));
    const inScope = listed.filter((mutant) => spansOf(file).some((span) => holds(span, mutant)));
    if (leftOut.includes(file) || !targets[file]) return [];
    const all = kept(inScope, file, textOf(file), options);
    return plan.skipArid ? withoutArid(all, file, textOf(file)) : all;
  });
  mutants.sort((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column);
  return { mutants, options, leftOut };
}

function withoutArid<Listed extends Mutant>(mutants: Listed[], file: string, text: string): Listed[] {
  const siteOf = siteFinder(file, text, mutants);
  return mutants.map((mutant) => {
    const site = siteOf(mutant);
    const rule = mutant.status !== 'ignored' && ARID_RULES.find(({ holds }) => holds(site));
    return rule ? { ...mutant, status: 'ignored', leftOut: rule.name } : mutant;
  });
}

function holds(outer: Required<Span>, inner: Required<Span>): boolean {
  return (
    (inner.line - outer.line || inner.column - outer.column) >= 0 &&
    (inner.endLine - outer.endLine || inner.endColumn - outer.endColumn) <= 0
  );
}

/** As in Stryker, the last pattern that matches a file decides. */
function isWanted(file: string, { mutate = ['**'], ignorePatterns = [] }: StrykerOptions): boolean {
  const decides = (patterns: string[], globsOf: (pattern: string) => string[]) =>
    patterns.findLast((pattern) => globMatcher(globsOf(pattern.replace(/^!|:[\d:]+-[\d:]+$/g, '')))(file));
  const chosen = decides(mutate, (glob) => [posix.normalize(glob)]);
  const ignored = decides(ignorePatterns, (glob) => {
    const rooted = glob.includes('/') ? glob.replace(/^\/|\/$/g, '') : `**/${glob}`;
    return [rooted, `${rooted}/**`];
  });
  return chosen !== undefined && !chosen.startsWith('!') && (ignored?.startsWith('!') ?? true);
}

function kept<Listed extends Mutant & Required<Span>>(
  mutants: Listed[],
  file: string,
  text: string,
  { ignoreStatic }: StrykerOptions,
): Listed[] {
  const { offsetOf } = placesIn(text);
  const scripts = scriptRangesOf(file, text);
  const isWithin = (ranges: [number, number][], { line, column }: Listed) =>
    ranges.some(([start, end]) => start <= offsetOf(line, column) && offsetOf(line, column) < end);
  // A template's call becomes `void 0`, and a script's is dropped.
  const all = mutants.filter(
    (one) => one.mutator !== 'CallExpression' || isWithin(scripts, one) === (one.replacement === ';'),
  );
  if (!ignoreStatic) return all;

  const bodies: [number, number][] = [];
  const tree = parseScript(file, text);
  if (tree)
    walk(
      tree.program,
      (node) =>
        void ('params' in node && 'body' in node && bodies.push([(node.start ?? 0) + 1, node.end ?? 0])),
    );
  return all.map((one) => (isWithin(bodies, one) ? one : { ...one, status: 'ignored' }));
}
