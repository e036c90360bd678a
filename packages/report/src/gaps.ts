import { listSome, unique, type Finding, type Gap, type GapFault, type Report } from '@codedecay/core';

/** What people and agents read of a report. A finding that has no gap, as in a report of 0.5, is one by itself. */
export function gapsOf({ gaps = [], findings }: Pick<Report, 'gaps' | 'findings'>): Gap[] {
  const named = new Set(findings.map(({ gap }) => gap));
  const known = new Set<string | undefined>(gaps.map(({ id }) => id));
  return [
    ...gaps.filter(({ id }) => named.has(id)),
    ...findings.filter(({ gap }) => !known.has(gap)).map(asGap),
  ].sort((a, b) => Number(b.failing) - Number(a.failing));
}

function asGap({ fingerprint, gap, diff, ...finding }: Finding): Gap {
  return { ...finding, id: fingerprint, faults: diff ? [{ line: finding.line, message: '', diff }] : [] };
}

/** What to do, and in which test file. */
export function adviceOf({ advice, testFile, isNewTestFile }: Gap): string {
  return [advice, testFile && `${isNewTestFile ? 'Create' : 'Extend'} ${testFile}.`]
    .filter(Boolean)
    .join(' ');
}

/** The fault that shows a gap best, where its lines do not, and the others that tests run and miss. */
export function faultsOf({ faults, unrun }: Gap): { shown?: GapFault; others: GapFault[] } {
  const [shown] = unrun ? [] : faults;
  return { shown, others: faults.filter((fault) => fault !== shown && !fault.isUnreached) };
}

/** What runs the tests that have passed with a gap's faults, so that a reader can check one by hand. */
export function commandsOf({ faults }: Gap): string[] {
  return unique(faults.flatMap(({ command }) => command ?? []));
}

/** With the number that `accept --fault` takes, where its gap has several. */
export function describeFault(fault: GapFault, { faults }: Pick<Gap, 'faults'>): string {
  const number = faults.length > 1 ? faults.indexOf(fault) + 1 : 0;
  const place = [number && `Fault ${number}`, fault.line && `${number ? 'line' : 'Line'} ${fault.line}`]
    .filter(Boolean)
    .join(', ');
  return place ? `${place}: ${fault.message}` : fault.message;
}

/** What to do after a run that has failed, as prose with the commands as code. */
export function nextStepOf(report: Report): string | undefined {
  const failing = gapsOf(report).filter((gap) => gap.failing);
  const [gap] = failing;
  if (!gap) return undefined;
  const { mustClose = failing.length } = report;
  const count =
    mustClose < failing.length
      ? `at least ${mustClose} of the ${failing.length} failing gaps`
      : failing.length > 1
        ? `all ${failing.length} failing gaps`
        : 'the failing gap';
  const program = `${/\b(npx|pnpm exec|yarn|bunx) /.exec(gap.rerun)?.[0] ?? ''}codedecay`;
  const step = gap.sourceDigest
    ? `Add a test, and run \`${program} recheck\`. For one that is not worth a test: \`${program} accept ${gap.id} --reason why\`.`
    : `Then run \`${gap.rerun}\`.`;
  return `To pass, close ${count}. ${step}`;
}

/** A fault as the lines of a small diff. */
export function diffLinesOf(diff: GapFault['diff']): string[] {
  const marked = (sign: string, text = '') => (text ? text.split('\n').map((line) => `${sign} ${line}`) : []);
  return [...marked('-', diff?.before), ...marked('+', diff?.after)];
}

/** A gap as plain text, for formats that have one field for it. */
export function describe(gap: Gap): string {
  const { shown, others } = faultsOf(gap);
  return [
    `${gap.trusted ? '' : 'Untrusted: '}${gap.message}`,
    ...diffLinesOf(shown?.diff),
    ...others.map((fault) => describeFault(fault, gap)),
    adviceOf(gap),
    gap.tests?.length && `Tests that ran it: ${listSome(gap.tests, 5)}`,
    gap.detail,
    `Rerun: ${gap.rerun}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** A message as text and code in turn, starting with text. Messages mark code as Markdown does. */
export function proseParts(message: string): string[] {
  return message
    .split(/(?<![^\s(])(?:`` (.+?) ``|`([^`\n]+)`)(?![^\s.,:;)])/)
    .filter((part) => part !== undefined);
}
