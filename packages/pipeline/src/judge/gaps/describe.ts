import { formatRange, listSome, plural, severityRank, sortLines, toRanges, unique } from '@codedecay/core';
import type { Gap, GapFault, Mutant, Remark } from '@codedecay/core';
import type { Facts } from '../facts';
import type { SourceViewer } from '../findings';
import { removedTests } from '../replay';
import { quote, wordsFor, type FaultWords } from './fault-words';
import type { Site } from './sites';

/** What a gap says, with the remark that stands for it. A higher `risk` is likelier to hide a bug. */
export interface Description extends Pick<Gap, 'message' | 'advice' | 'line' | 'endLine' | 'unrun'> {
  lead: Remark;
  faults: (GapFault & { remark?: Remark })[];
  risk: number;
  /** Where it is known better than from the tests that run the code. */
  testFile?: string;
}

const RISKS = { broken: 100, lost: 80, dead: 70, uncovered: 60, weak: 40, partial: 42 };
/** Each takes more away than those before it. A test that notices it mostly notices the finer faults too. */
const COARSE = [
  'ConditionalExpression',
  'MethodExpression',
  'CallExpression',
  'ArrowFunction',
  'BlockStatement',
];
const MOST_FAULTS = 50;

interface Worded extends FaultWords {
  remark: Remark;
  fault: Mutant;
}

export function describeSite(site: Site, facts: Facts, source: SourceViewer): Description {
  const { remarks, file = '' } = site;
  const isUnreached = ({ remark }: Worded) => remark.rule === 'unreached-mutant';
  const worded = remarks
    .flatMap((remark): Worded[] =>
      remark.fault ? [{ remark, fault: remark.fault, ...wordsFor(remark.fault, source.textOf(file)) }] : [],
    )
    .sort(
      (a, b) =>
        Number(isUnreached(a)) - Number(isUnreached(b)) ||
        COARSE.indexOf(b.fault.mutator) - COARSE.indexOf(a.fault.mutator) ||
        b.weight - a.weight ||
        a.clause.length - b.clause.length,
    );
  const faults = worded.slice(0, MOST_FAULTS).map((one) => ({
    remark: one.remark,
    line: one.fault.line,
    message:
      site.tag === 'lost'
        ? `The old tests fail if ${one.clause}, and today's do not.`
        : `No test fails if ${one.clause}.`,
    diff: one.fault.diff,
    edits: one.fault.edits,
    command: one.fault.command,
    isUnreached: isUnreached(one) || undefined,
  }));
  const unrun = sortLines(unique(remarks.flatMap((remark) => remark.unrun ?? [])));
  const common = { faults, unrun: unrun.length > 0 ? unrun : undefined };
  const withRule = (rule: string) => remarks.filter((remark) => remark.rule === rule);
  const [[uncovered], [partial], [lostCoverage], [fault]] = [
    withRule('uncovered'),
    withRule('partial'),
    withRule('lost-coverage'),
    worded,
  ];

  if (site.tag === 'lost') {
    const lead = lostCoverage ?? fault?.remark ?? (remarks[0] as Remark);
    const message = lostCoverage
      ? `The old tests ran ${linesIn(unrun, site, facts)}, and today's do not.`
      : (faults[0]?.message ?? '');
    const place = lostCoverage ? { line: unrun[0], endLine: unrun.at(-1) } : { line: lead.line };
    return { ...common, ...place, lead, message, risk: RISKS.lost, ...whatWasLost(worded, file, facts) };
  }
  if (uncovered) return { ...common, ...describeUnrun(uncovered, withRule('uncovered'), site, facts) };
  // A survivor says more than a part that never ran beside it.
  if (partial && !worded.some(({ remark }) => remark.rule === 'surviving-mutant')) {
    const advice = 'Add a test that makes that part run, and check its result.';
    return {
      ...common,
      lead: partial,
      line: partial.line,
      message: withoutCaveat(partial),
      advice,
      risk: RISKS.partial,
    };
  }
  const mutant = worded.find(({ remark }) => remark.rule !== 'undone');
  if (mutant) {
    const { remark: lead, clause, remedy, weight } = mutant;
    const message = `No test fails if ${clause}${remedy ? `: add ${remedy}` : ''}.`;
    const advice = remedy ? undefined : 'Add a test whose result differs with this fault.';
    const also = withRule('partial').map(({ line, ...one }) => ({ line, message: withoutCaveat(one) }));
    return {
      faults: [...faults, ...also],
      lead,
      line: lead.line,
      message,
      advice,
      risk: RISKS.weak + weight + Math.min(worded.length, 9) / 10,
    };
  }
  return { ...common, ...describeOther(remarks) };
}

function describeUnrun(lead: Remark, all: Remark[], site: Site, facts: Facts): Omit<Description, 'faults'> {
  const lines = sortLines(unique(all.flatMap(({ unrun = [] }) => unrun)));
  const common = { lead, line: lines[0], endLine: lines.at(-1) };
  const size = Math.min(lines.length, 90) / 10;
  const noTest = facts.noTestFor(site.members[0]?.remark ?? { project: '' });
  const { dead, file = '' } = site;
  if (dead?.name)
    return {
      ...common,
      message: `${noTest} calls ${quote(dead.name)}.`,
      advice: 'Add a test that calls it, and check its result.',
      risk: RISKS.dead + size,
    };
  if (dead)
    return {
      ...common,
      message: `${noTest} runs anything in this file.`,
      advice: 'Add tests for it or, if nothing uses it, delete it.',
      risk: RISKS.dead + size,
    };

  const guard = facts.layoutOf(file).guarded.findLast(({ lines: [first] }) => first === lines[0]);
  const when = guard ? `in which ${quote(guard.condition)} is ${guard.when}` : `that gets there`;
  return {
    ...common,
    message: `${noTest} runs ${linesIn(lines, site, facts)}.`,
    advice: `Add a test ${when}, and check its result.`,
    risk: RISKS.uncovered + size,
  };
}

function linesIn(lines: number[], { file = '' }: Site, { layoutOf }: Facts): string {
  const ranges = toRanges(lines, (line) => !layoutOf(file).outline().code.has(line));
  return lines.length === 1 ? 'this line' : `lines ${listSome(ranges.map(formatRange), 10)}`;
}

/** Names the old tests, since today's are not to blame. */
function whatWasLost(faults: Worded[], file: string, facts: Facts): Pick<Description, 'advice' | 'testFile'> {
  const killers = unique(faults.flatMap(({ fault }) => fault.killedBy ?? []));
  const removed = removedTests(facts).filter(
    ({ project, test }) =>
      project === facts.scope.projectOf(file) && (killers.length === 0 || killers.includes(test)),
  );
  const names = (tests: string[]) => listSome(tests.map((test) => `"${test}"`));
  if (removed[0]) {
    const advice = `This change removes ${names(removed.map(({ test }) => test))}. Restore what was checked there.`;
    return { advice, testFile: removed[0].file };
  }
  const advice =
    killers.length > 0
      ? `Restore what ${names(killers)} checked before this change.`
      : 'Restore what the old tests checked.';
  return { advice, testFile: faults[0]?.fault.testFiles?.[0] };
}

function describeOther(remarks: Remark[]): Omit<Description, 'faults'> {
  const [first] = remarks as [Remark];
  const lead = remarks.find(({ failing }) => failing) ?? first;
  const endLine = lead.rule === 'unmeasured' ? remarks.at(-1)?.endLine : lead.endLine;
  const others = remarks.length - 1;
  const sums: Partial<Record<string, string>> = {
    unmeasured: ` The same holds up to line ${endLine}.`,
    'rewritten-test': ` The same holds for ${plural(others, 'more old test')} in this file.`,
  };
  const more = (others > 0 && sums[lead.rule]) || '';
  const risk =
    lead.isBinding && lead.failing
      ? RISKS.broken
      : lead.rule === 'undone'
        ? RISKS.weak + 5
        : 18 * severityRank(lead.severity);
  return { lead, line: lead.line, endLine, message: withoutCaveat(lead) + more, risk };
}

function withoutCaveat({ message, caveat }: Remark): string {
  return caveat ? message.slice(0, -caveat.length - 1) : message;
}
