import { groupBy, linesOf, type LineRange, type Remark } from '@codedecay/core';
import type { Facts } from '../facts';
import type { Stated } from '../findings';
import type { DeadPart, Layout } from '../layout';
import { wordsFor } from './fault-words';

/** The remarks that one test would mend, and the code that they are about. */
export interface Site {
  /** Keeps sites of different kinds apart where they lie on the same code. */
  tag: string;
  members: Stated[];
  /** The members' remarks, with each part of a summing one in its place. */
  remarks: Remark[];
  file?: string;
  lines?: LineRange;
  dead?: DeadPart;
}

const UNTESTED = ['uncovered', 'partial', 'surviving-mutant', 'unreached-mutant'];
const LOST = ['lost-coverage', 'lost-assertion'];
/** These add nothing where another finding already asks for a test of the same lines. */
const SECONDARY = ['undone', 'undecided'];

const NEAR_LINES = 6;
const SMALL_WEIGHT = 3;

export function findSites(stated: Stated[], facts: Facts): Site[] {
  return [...groupBy(stated, ({ remark }) => remark.file)].flatMap(([file, own]) => {
    const among = (rules: string[]) =>
      file ? own.filter(({ remark }) => rules.includes(remark.rule) && remark.line) : [];
    const [untested, lost, secondary] = [among(UNTESTED), among(LOST), among(SECONDARY)];
    const layout = () => facts.layoutOf(file ?? '');

    const sites = untested.length > 0 ? untestedSites(untested, layout()) : [];
    const alone = secondary.filter((one) => !join(one, sites));
    const lostClaims = lost.map((member) => {
      const { line = 1, endLine = line } = member.remark;
      return claim('lost', member, layout().functionsAt(line)[0]?.lines ?? [line, endLine]);
    });
    const placed = new Set([...untested, ...lost, ...secondary]);
    const others = [...alone, ...own.filter((one) => !placed.has(one))];
    return [
      ...sites,
      ...merged(lostClaims),
      ...[...groupBy(others, tagOf)].map(([tag, members]) => otherSite(tag, members, layout)),
    ];
  });
}

function claim(tag: string, member: Stated, lines: LineRange, dead?: DeadPart): Site {
  return { tag, members: [member], remarks: [member.remark], file: member.remark.file, lines, dead };
}

/** Each remark claims the lines that a test for it would prove, and claims that overlap are one gap. */
function untestedSites(members: Stated[], layout: Layout): Site[] {
  const isUncovered = members.some(({ remark }) => remark.rule === 'uncovered');
  const claims = members.flatMap((member) => {
    const { parts = [member.remark], failing, severity } = member.remark;
    return parts.map((part, at): Site => {
      const remark = { ...part, failing, severity };
      const dead = isUncovered ? layout.deadPartAt(remark.line ?? 1) : undefined;
      const lines = dead?.lines ?? reachOf(remark, layout);
      return {
        ...claim('untested', member, lines, dead),
        members: at === 0 ? [member] : [],
        remarks: [remark],
      };
    });
  });
  const sites = merged(claims);
  // A part that lies by itself stays with the finding that sums it up.
  for (const stray of sites.filter(({ members }) => members.length === 0)) {
    const sums = ({ remark }: Stated) => remark.parts?.some(({ fault }) => fault === stray.remarks[0]?.fault);
    sites.find((site) => site.members.some(sums))?.remarks.push(...stray.remarks);
  }
  return withKinJoined(
    sites.filter((site) => site.members.length > 0),
    layout,
  );
}

/** One test mostly closes the same survivor twice in a function, and small matters a few lines apart. */
function withKinJoined(sites: Site[], layout: Layout): Site[] {
  const wordsOf = ({ remarks }: Site) =>
    remarks.flatMap(({ rule, fault }) =>
      rule === 'surviving-mutant' && fault ? wordsFor(fault, layout.text) : [],
    );
  const functionOf = ({ lines: [first] = [0, 0] }: Site) => layout.functionsAt(first).at(-1);
  const ran = ({ remarks }: Site) => remarks.every(({ rule }) => rule !== 'uncovered');
  const isSmall = (site: Site) => wordsOf(site).every(({ weight }) => weight <= SMALL_WEIGHT);

  const joined: Site[] = [];
  for (const site of sites) {
    const last = joined.at(-1);
    const [[first = 0, end = 0] = [], [start = 0, next = 0] = []] = [last?.lines, site.lines];
    const areNear =
      last &&
      start - end <= NEAR_LINES &&
      ran(last) &&
      ran(site) &&
      functionOf(site) !== undefined &&
      functionOf(site) === functionOf(last);
    const areTwins = () =>
      wordsOf(site).filter(({ clause }) => last && wordsOf(last).some((other) => other.clause === clause))
        .length > 1;
    if (areNear && ((isSmall(last) && isSmall(site)) || areTwins())) absorb(last, site, [first, next]);
    else joined.push(site);
  }
  return joined;
}

function absorb(site: Site, other: Site, lines: LineRange): void {
  site.lines = lines;
  site.dead ??= other.dead;
  site.members.push(...other.members);
  site.remarks.push(...other.remarks);
}

function reachOf({ rule, line = 1, endLine = line, fault }: Remark, layout: Layout): LineRange {
  if (rule === 'uncovered') {
    // Blanks and comments part the findings of a run on everything.
    const { code } = layout.outline();
    const after = linesOf([endLine + 1, endLine + 20]).find((one) => code.has(one));
    return [line, after && layout.isUnrun(after) && !layout.deadPartAt(after) ? after : endLine];
  }
  const [first, last] = layout.statementAt(line);
  // A test that misses a whole block, or the condition before it, misses all within.
  const span = (fault?.endLine ?? line) - (fault?.replacement === '{}' ? 1 : 0);
  const skipped = layout.guarded.filter(
    (guard) => guard.line === line && guard.when && fault?.replacement === 'false',
  );
  return [first, Math.max(last, span, ...skipped.map(({ lines }) => lines[1]))];
}

function merged(claims: Site[]): Site[] {
  const sites: Site[] = [];
  const rangeOf = ({ lines = [0, 0] }: Site) => lines;
  for (const next of claims.toSorted(
    (a, b) => rangeOf(a)[0] - rangeOf(b)[0] || rangeOf(b)[1] - rangeOf(a)[1],
  )) {
    const last = sites.at(-1);
    if (!last || rangeOf(last)[1] < rangeOf(next)[0]) sites.push(next);
    else absorb(last, next, [rangeOf(last)[0], Math.max(rangeOf(last)[1], rangeOf(next)[1])]);
  }
  return sites;
}

function join(member: Stated, sites: Site[]): boolean {
  const { rule, line = 1, endLine = line } = member.remark;
  const site = sites.find(
    ({ lines: [first, last] = [0, 0], dead }) =>
      first <= endLine && line <= last && (dead || rule === 'undone'),
  );
  site?.members.push(member);
  site?.remarks.push(member.remark);
  return site !== undefined;
}

/** A test is one gap whichever checks saw it fail, and so are a file's unmeasured lines, and its rewritten tests. */
function tagOf({ remark, finding }: Stated): string {
  const test = remark.about?.test;
  if (test) return `test ${test.file ? '' : finding.project} ${test.name}`;
  return ['unmeasured', 'rewritten-test'].includes(remark.rule) ? remark.rule : finding.fingerprint;
}

function otherSite(tag: string, members: Stated[], layout: () => Layout): Site {
  const remarks = members.map(({ remark }) => remark);
  const { file, line, endLine = line, rule, about } = remarks[0] as Remark;
  const lines: LineRange | undefined =
    !file || !line || !endLine || about?.test
      ? undefined
      : rule === 'unmeasured'
        ? layout().all
        : [line, endLine];
  return { tag, members, remarks, file, lines };
}
