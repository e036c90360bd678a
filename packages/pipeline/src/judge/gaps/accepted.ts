import { groupBy, linesOf, memoize, type AcceptedGap, type Remark } from '@codedecay/core';
import type { Facts, Item } from '../facts';
import { touchedPaths } from '../../change/scope';
import { ACCEPTED_FILE, type AcceptedEntry } from '../../workspace/accepted';
import { hasBroken } from '../credit';
import type { Formed } from '.';
import { Anchors } from './anchor';
import { itemsOf, keyOf } from './items';

export interface Acceptance extends Pick<Facts, 'isAccepted'> {
  accepted: AcceptedGap[];
  /** About the entries that have expired, or match nothing any more. */
  notes: Remark[];
}

export function isExcused(remark: Remark, { isAccepted }: Facts): boolean {
  return !remark.isBinding && itemsOf(remark).every(isAccepted);
}

/** Holds the list of accepted gaps against those of this run. `only` names the projects whose gates these are. */
export function weighAccepted(
  formed: Formed[],
  facts: Facts,
  { now, only }: { now: Date; only?: string[] },
): Acceptance {
  const byFile = groupBy(formed, ({ gap }) => gap.file);
  const anchorsOf = memoize((file: string) => new Anchors(facts.scope.textOf(file) ?? ''));
  const keys = new Set<string>();
  const accepted: AcceptedGap[] = [];
  const notes: Remark[] = [];
  const note = ({ id, file, line }: AcceptedEntry, rule: string, news: string) =>
    notes.push({
      rule,
      severity: 'low',
      failing: false,
      isBinding: true,
      message: `The accepted gap ${id}${file ? ` in ${file}` : ''} ${news}`,
      file: ACCEPTED_FILE,
      line,
      identity: id,
    });

  for (const entry of facts.plan.accepted ?? []) {
    const { id, file, code, reason, until } = entry;
    const near = byFile.get(file) ?? [];
    // Gaps regroup, as when one fault of several is accepted. An entry holds by its code.
    const [first] = (file && code && near.length > 0 && anchorsOf(file).find(code)) || [];
    const items = coveredBy(
      entry,
      near.filter(({ gap }) => first ?? gap.id === id).flatMap((one) => one.items),
      first,
    );
    const match = near.find((one) => one.items.some((own) => items.includes(own)));
    if (!match) {
      const why = only ? undefined : whyStale(entry, facts);
      if (why) note(entry, 'accepted-stale', `no longer matches: ${why}. Remove its entry.`);
    } else if (until && until < now.toISOString().slice(0, 10)) {
      note(entry, 'accepted-expired', `expired on ${until}. Close the gap, or accept it again.`);
    } else {
      for (const { item } of items) keys.add(keyOf(item));
      const { project, line } = match.gap;
      const faults = items.flatMap(
        ({ item, message }) => (item.rule !== 'unreached-mutant' && message) || [],
      );
      const message = (items.length < match.items.length && faults[0]) || match.gap.message;
      accepted.push({
        id,
        project,
        message,
        file,
        line,
        reason,
        until,
        faults: faults.length > 1 ? faults : undefined,
      });
    }
  }
  return { accepted, notes, isAccepted: (item) => keys.has(keyOf(item)) };
}

/** An entry with no list of faults is from a version that made no mutant of a call. Those go with their line. */
function coveredBy(
  { covers, faults }: AcceptedEntry,
  items: Formed['items'],
  first?: number,
): Formed['items'] {
  const named = items.filter(({ nameFrom }) => covers.includes(nameFrom(first)));
  const isCall = ({ identity, line }: Item) =>
    identity?.startsWith('CallExpression ') && named.some(({ item }) => item.line === line);
  return faults ? named : items.filter((one) => named.includes(one) || isCall(one.item));
}

/** An entry for code that the change leaves alone matches nothing, and that is no news. */
function whyStale(
  { file, code }: AcceptedEntry,
  { scope, plan, judged, hasChanged }: Facts,
): string | undefined {
  const touched = touchedPaths(scope.files);
  if (!file || !code || !(scope.kind === 'all' || touched.includes(file) || touched.includes(ACCEPTED_FILE)))
    return undefined;
  const lines = new Anchors(scope.textOf(file) ?? '').find(code);
  if (!lines) return 'its code has changed, or is gone';
  const sawAll =
    !plan.selection.narrowed && !judged.some(({ evidence }) => hasBroken(evidence) || evidence.isProvisional);
  return sawAll && linesOf(lines).some((line) => hasChanged(file, line))
    ? 'this run shows no such gap'
    : undefined;
}
