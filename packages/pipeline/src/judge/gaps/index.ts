import { compareText, memoize, severityRank, sha256, unique, type Finding, type Gap } from '@codedecay/core';
import type { Facts, Item } from '../facts';
import type { SourceViewer, Stated } from '../findings';
import { Anchors } from './anchor';
import { describeSite } from './describe';
import { itemsOf, traitOf } from './items';
import { findSites, type Site } from './sites';
import { testFileFinder } from './test-file';

export interface Formed {
  gap: Gap;
  findings: Finding[];
  /** What can be accepted of it, each with the name under which an entry for the code from a line on records it. */
  items: { item: Item; nameFrom(line?: number): string; message?: string }[];
}

const WANTS_TEST = ['untested', 'lost'];

/** Sorts findings into gaps, the likeliest to hide a bug first. */
export function formGaps(stated: Stated[], facts: Facts, source: SourceViewer): Formed[] {
  const textOf = (file: string) => facts.scope.textOf(file) ?? '';
  const anchorsOf = memoize((file: string) => new Anchors(textOf(file)));
  const digestOf = memoize((file: string) => sha256(textOf(file)));
  const findTestFile = testFileFinder(facts);

  function nameOf(item: Item, file?: string, first?: number): string {
    const offset =
      file && first ? anchorsOf(file).offsetOf(item.line ?? 1) - anchorsOf(file).offsetOf(first) : 0;
    const indent = item.column
      ? source.slice(file ?? '', item.line ?? 1, item.line ?? 1)[0]?.search(/\S/)
      : 0;
    const trait = traitOf(item);
    return trait === 'uncovered'
      ? `${offset}`
      : `${offset}-${sha256(`${(item.column ?? 0) - (indent ?? 0)} ${trait}`).slice(0, 6)}`;
  }

  function form(site: Site): Formed & { risk: number } {
    const { tag, file, lines, members, remarks } = site;
    const code = file && lines && anchorsOf(file).of(lines);
    const id = sha256(JSON.stringify([file, code, tag])).slice(0, 12);
    const { lead, risk, message, testFile, faults, ...said } = describeSite(site, facts, source);
    const leads = members.filter(({ remark }) => remark.rule === lead.rule);
    // Of the checks that saw a test fail, coverage is the quickest to run again.
    const { finding } =
      leads.find(({ remark }) => remark.check === 'coverage') ?? ((leads[0] ?? members[0]) as Stated);
    const { fingerprint, diff, ...like } = finding;
    const failing = remarks.some((remark) => remark.failing);
    const items = remarks.some(({ isBinding }) => isBinding)
      ? []
      : remarks.flatMap(itemsOf).map((item) => ({
          item,
          nameFrom: (first?: number) => nameOf(item, file, first),
          message: faults.find(({ remark }) => remark === item)?.message,
        }));
    const wantsTest = file && (WANTS_TEST.includes(tag) || lead.rule === 'undone');
    const gap: Gap = {
      id,
      ...like,
      failing,
      severity: remarks
        .map(({ severity }) => severity)
        .reduce((a, b) => (severityRank(b) > severityRank(a) ? b : a)),
      message: [message, members.find(({ remark }) => remark.caveat)?.remark.caveat]
        .filter(Boolean)
        .join(' '),
      endLine: undefined,
      ...said,
      faults: faults.map(({ remark, ...fault }) => ({
        ...fault,
        record: items.find(({ item }) => item === remark)?.nameFrom(lines?.[0]),
      })),
      column: lead.column,
      tests: tag === 'lost' ? undefined : lead.tests,
      excerpt: source.excerpt(file, said.line, said.endLine),
      ...(wantsTest && {
        ...(testFile ? { testFile } : findTestFile(file, remarks)),
        sourceDigest: digestOf(file),
      }),
      record:
        items.length > 0
          ? { code, covers: unique(items.map(({ nameFrom }) => nameFrom(lines?.[0]))) }
          : undefined,
    };
    return { gap, risk, items, findings: members.map((member) => ({ ...member.finding, gap: id })) };
  }

  // The end of the run knows what other projects' tests ran. A project's gate would word these gaps wrongly.
  const isLeftToEnd = ({ members }: Site) =>
    !facts.plan.shard && members.some(({ remark }) => remark.isDeferred);

  return findSites(stated, facts)
    .filter((site) => !isLeftToEnd(site))
    .map(form)
    .sort(
      ({ gap: a, risk: riskOfA }, { gap: b, risk: riskOfB }) =>
        Number(b.failing) - Number(a.failing) ||
        riskOfB - riskOfA ||
        compareText(padNumbers(a.file), padNumbers(b.file)) ||
        (a.line ?? 0) - (b.line ?? 0),
    );
}

/** Puts `p2` before `p10`, in every locale. */
function padNumbers(file = ''): string {
  return file.replace(/\d+/g, (digits) => digits.padStart(10, '0'));
}
