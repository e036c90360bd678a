import {
  groupBy,
  languageOf,
  parseScript,
  scriptRangesOf,
  sha256,
  walk,
  type SyntaxNode,
  type SyntaxTree,
} from '@codedecay/core';
import { applyEdits, type Fault, type Wrap } from './fault';
import { hostOf, type Host } from './hosts';
import { withGivenSwitches } from './given-switches';
import { insert, nested, type Switched } from './wraps';

const ON = '__codedecay';
/** Code that is run elsewhere as text lacks this function, and so fails its control instead of hiding a fault. */
const DECLARATION = `\n;function ${ON}(id) { return (${ON}.on || (${ON}.on = globalThis.process.codedecay.on))(id); }\n`;
/** The hook takes this number for turns of a loop. It is never on. */
export const TURN = -1;
const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;

/**
 * Asks the hook only the first time and each sixteenth, since a call costs more than many a turn of a loop. Once that
 * throws, it is asked each time: a framework that catches the error would otherwise render on.
 */
const seldom = (counter: string, number: number) =>
  `(${ON}.${counter} > 0 ? ${ON}.${counter}-- : (${ON}(${number}), ${ON}.${counter} = 15))`;

/**
 * `numberOf` is asked once for each fault, and with none for each probe. With `isOn`, the one fault will be switched on.
 * Nothing comes back where no switch can stand.
 */
export function withSwitches(
  file: string,
  text: string,
  faults: Fault[],
  numberOf: (fault?: Fault) => number,
  { isOn = false } = {},
): Switched | undefined {
  const tree = parseScript(file, text);
  const tops = tree ? topsOf(file, text, tree) : [];
  if (!tree || tops.length === 0) return withGivenSwitches(file, text, faults, numberOf);
  const loaded = numberOf();
  const hosted = faults.map((fault) => {
    const host = hostOf(fault, text, tree);
    return { fault, host, number: host ? numberOf(fault) : loaded };
  });

  const cast = /\.[cm]?tsx?$/.test(file) ? ' as never' : '';
  const ask = (number: number) => (isOn ? seldom('hits', number) : `${ON}(${number})`);
  const switches = [...groupBy(hosted, ({ host }) => host?.node).values()].flatMap((same) => {
    const cases = same.flatMap(({ host, number }) => (host ? { ...host, asks: ask(number) } : []));
    return cases[0] ? switchAt(cases[0], cases, cast) : [];
  });
  if (!isOn) switches.unshift(...outcomeProbes(tree, switches, numberOf));
  const starts = new Set(switches.filter(({ before }) => before.startsWith('(')).map(({ start }) => start));
  const wraps: Wrap[] = [];
  walk(tree.program, (node) => {
    const range = { start: node.start ?? 0, end: node.end ?? 0 };
    // A fault may make any loop endless, also one that holds no fault itself.
    if (LOOP.test(node.type) && 'body' in node && node.body && 'start' in node.body)
      wraps.push({
        start: node.body.start ?? 0,
        end: node.body.end ?? 0,
        before: `{${seldom('turns', TURN)};`,
        after: '}',
      });
    // Without semicolons, a bracket would continue the line before.
    if (node.type === 'ExpressionStatement' && starts.has(range.start))
      wraps.push({ start: range.start, end: node.expression.end ?? 0, before: 'void 0, ', after: '' });
  });

  const edits = [
    ...(languageOf(file) === 'component'
      ? []
      : [insert(text.startsWith('#!') ? text.indexOf('\n') + 1 : 0, '// @ts-nocheck\n')]),
    ...tops.map((at) => insert(at, `${ON}(${loaded});`)),
    ...nested([...wraps, ...switches]),
    ...scriptRangesOf(file, text)
      .slice(0, 1)
      .map(([, end]) => insert(end, DECLARATION)),
  ];
  return {
    text: applyEdits(text, edits),
    numbers: new Map(hosted.map(({ fault, number }) => [fault, number])),
    switchable: new Set(hosted.filter(({ host }) => host?.faulty !== undefined).map(({ fault }) => fault)),
    lasting: hosted.flatMap(({ fault, host }) => (host?.isLasting ? fault : [])),
  };
}

/** A number above that of any switch. It depends on the text alone, so that one build serves all suites. */
export function probeOf(text: string): number {
  return 1_000_000_000 + parseInt(sha256(text).slice(0, 8), 16);
}

/** Plain text that also tells the hook when it is loaded. It keeps each line in its place, and passes a type check. */
export function withProbe(file: string, text: string, number: number): string {
  // Nothing may stand before `from __future__`. The hook finds this among the constants, before the first line runs.
  if (languageOf(file) === 'python') return `${text}\n"codedecay probe ${number}".strip()\n`;
  const tree = parseScript(file, text);
  // To a compiler, `Object(…)` has any property. Edge runtimes have neither `process` nor `eval`.
  const hook = ['process', 'codedecay', 'on'].reduce(
    (owner, name) => `globalThis.Object(${owner}).${name}`,
    'globalThis',
  );
  const probe = `void (${hook} || globalThis.Object)(${number});`;
  return applyEdits(
    text,
    (tree ? topsOf(file, text, tree) : []).map((at) => insert(at, probe)),
  );
}

/** Tell the hook which way each condition goes that holds a switch. A reload may take another way than the first pass. */
function outcomeProbes(tree: SyntaxTree, switches: Wrap[], nextNumber: () => number): Wrap[] {
  const probes: Wrap[] = [];
  const holdsSwitch = (node: SyntaxNode) =>
    switches.some(({ start, end }) => (node.start ?? 0) <= start && end <= (node.end ?? 0));
  const around = ({ start, end }: SyntaxNode, before: string, after: string) =>
    probes.push({ start: start ?? 0, end: end ?? 0, before, after });
  walk(tree.program, (node) => {
    if (!holdsSwitch(node)) return false;
    if (node.type === 'LogicalExpression') around(node.right, `(${ON}(${nextNumber()}), `, ')');
    if ((node.type === 'IfStatement' || node.type === 'ConditionalExpression') && holdsSwitch(node.test))
      around(node.test, '((', `) ? !${ON}(${nextNumber()}) : ${ON}(${nextNumber()}))`);
    return true;
  });
  return probes;
}

/** Where each script of a file begins to run. */
function topsOf(file: string, text: string, { program }: SyntaxTree): number[] {
  const starts = program.body.map(({ start }) => start ?? 0);
  return scriptRangesOf(file, text).flatMap(([from, to]) => starts.find((at) => from <= at && at < to) ?? []);
}

/** The faulty branches are cast away, so that what other files infer from this one stays the same. */
function switchAt({ start, end, node }: Host, cases: (Host & { asks: string })[], cast: string): Wrap {
  if (node.type.endsWith('Statement')) {
    const branches = cases.map(({ asks, faulty }) => `if (${asks}) {${faulty ?? ''}\n} else `);
    return { start, end, before: `{${branches.join('')}`, after: '}' };
  }
  const branches = cases.map(({ asks, faulty = 'undefined' }) => `${asks} ? (${faulty})${cast} : `);
  return { start, end, before: `(${branches.join('')}(`, after: '))' };
}
