// Where no sensible test could notice a mutant. The list in docs/adapters/stryker.md is made from these entries.
import { isKilled, type Mutant, type SyntaxNode } from '@codedecay/core';
import { isChosenByPlatform, testsPlatform } from './arid-platform';
import { decidesTie, isGuard, isOfCache, skipsEmptyList } from './arid-shortcuts';
import { siblingsOf, type Site } from './site';

export interface AridRule {
  name: string;
  says: string;
  example: string;
  holds(site: Site): boolean;
  /** Where given, its mutants are tried, and count after all with such a result. */
  counts?(tried: Mutant): boolean;
}

const LOGGING =
  /(^|\.)(console|_?log|_?logger)\??\.(log|trace|debug|verbose|info|warn|warning|error|fatal)$|^debug$/i;
const TELEMETRY =
  /(^|\.)(_?(metrics|statsd|telemetry|analytics)\??\.\w+|Sentry\.(capture\w+|addBreadcrumb)|span\??\.(setAttributes?|addEvent))$/;
const REPORTING = new RegExp(`${LOGGING.source}|${TELEMETRY.source}`, 'i');
const WARNED = /^\w*(didWarn|warned)\w*=(true|false);?$/i;
const ERROR = /(Error|Exception)$/;
const ASSERTION = /^(invariant|assert)$/;
const HOOK = /^(React\.)?use(\w*Effect|Memo|Callback|ImperativeHandle)$/;
const MOST_OF_A_PATTERN = 3;

export const ARID_RULES: AridRule[] = [
  {
    name: 'logging',
    says: 'A call of `debug`, or of a logging method of `console`, `log` or `logger`, and a block or an `if` that holds nothing else',
    example: "if (n > 1) logger.info('many');",
    holds: (site) => site.path.some((node) => onlyCalls(node, LOGGING, site)),
  },
  {
    name: 'telemetry',
    says: 'The same for `metrics`, `statsd`, `telemetry`, `analytics`, `Sentry` and `span`',
    example: "metrics.count('orders', n + 1);",
    holds: (site) => site.path.some((node) => onlyCalls(node, REPORTING, site)),
  },
  {
    name: 'warn-once',
    says: 'A flag such as `warned` or `didWarn`, and a block or an `if` that only logs and sets it',
    example: "if (!warned) { console.warn('old'); warned = true; }",
    holds: (site) =>
      site.path.some((node) => WARNED.test(site.codeOf(node)) || onlyCalls(node, LOGGING, site, WARNED)),
  },
  {
    name: 'error-wording',
    says: "Text of several words for an error or an `invariant`. A code such as `'ENOENT'` is still mutated",
    example: "error = new Error('no such order');",
    holds: ({ path, codeOf }) =>
      path.some((node, at) => {
        const isMessage =
          path[at + 1]?.type === 'ObjectProperty' && codeOf(path[at + 1]).startsWith('message:');
        const [call, user] = path.slice(at + (isMessage ? 3 : 1));
        const callee = call && 'callee' in call ? codeOf(call.callee) : '';
        // What `setError` is given is shown, and a test of the page may well read it.
        const isThrown = call?.type === 'NewExpression' || user?.type === 'ThrowStatement';
        const isOfError = ASSERTION.test(callee) || (isThrown && ERROR.test(callee));
        return isOfError && /\S\s+\S/.test(textsIn(node).join('_'));
      }),
  },
  {
    name: 'version',
    says: 'A version number under a name that ends in `version`, which each release changes',
    example: "const VERSION = '1.4.0';",
    holds: ({ path: [node, parent], codeOf }) =>
      node?.type === 'StringLiteral' &&
      /^\w*version[:=]['"]v?\d+\.\d+\.\d[\w.+-]*['"]$/i.test(codeOf(parent)),
  },
  {
    name: 'cache',
    says: 'The lookup in something named `cache` or `memo`, and the store that fills it, within one function. A lookup that also checks something else is still mutated',
    example: 'function f(k) { if (cache.has(k)) return cache.get(k); cache.set(k, v); }',
    holds: isOfCache,
  },
  {
    name: 'empty-list',
    says: 'A test for an empty list, where what it skips would only loop over that list or map it',
    example: 'function f(xs) { if (xs.length === 0) return []; return xs.map(g); }',
    holds: skipsEmptyList,
  },
  {
    name: 'tie',
    says: 'Whether the larger or the smaller of two values wins when they are equal, and `<=` for `<` where an earlier test has shown that they differ',
    example: 'if (size > most) most = size;',
    holds: decidesTie,
  },
  {
    name: 'platform',
    says: 'A test of the platform, or for one of its features, which one machine cannot decide. It is followed through the constants of its file',
    example: "isServer = typeof window === 'undefined';",
    holds: testsPlatform,
  },
  {
    name: 'other-platform',
    says: 'A value that such a test chooses. These are tried, and count where a test reaches them',
    counts: ({ status }) => status !== 'no-coverage',
    example: "separator = process.platform === 'win32' ? ';' : ':';",
    holds: isChosenByPlatform,
  },
  {
    name: 'dead-fallback',
    says: 'A fallback that can never be taken, since `split` gives at least one part',
    example: "name = text.split('/').pop() ?? '';",
    holds: ({ path, codeOf }) =>
      path.some((node, at) => {
        const outer = path[at + 1];
        const isFallback =
          outer?.type === 'LogicalExpression' && outer.operator === '??' && outer.right === node;
        return (
          isFallback &&
          /^(?!.*\?\.).*\.split\((['"])[^'"]+\1\)(\.(pop|shift)\(\)|\[0\]|\.at\((0|-1)\))$/.test(
            codeOf(outer.left),
          )
        );
      }),
  },
  {
    name: 'settled-condition',
    says: 'A condition made true, where the guard before it has returned unless it is',
    example: 'function f(a) { if (!a.code) return; if (a.code) go(); }',
    holds: ({ path, replacement, codeOf }) => {
      const [node, parent] = path;
      const isTest = parent?.type === 'IfStatement' && parent.test === node && /^[\w.]+$/.test(codeOf(node));
      const guard = isTest && replacement === 'true' ? siblingsOf(path, 1).before.at(-1) : undefined;
      return isGuard(guard) && codeOf(guard.test) === `!${codeOf(node)}`;
    },
  },
  {
    name: 'steady-dependencies',
    says: "A React hook's list of dependencies that is empty, or holds only setters and refs, which never change",
    example: 'useEffect(start, []);',
    holds: ({ path, mutator, codeOf }) => {
      const [list, call] = path;
      const isOfHook =
        call?.type === 'CallExpression' &&
        HOOK.test(codeOf(call.callee)) &&
        call.arguments.indexOf(list as never) > 0;
      const component = codeOf(path.find((node) => node.type === 'BlockStatement'));
      const isSteady = (name: string) =>
        /^\w+$/.test(name) &&
        new RegExp(
          `const(\\[\\w*,${name}\\]=(React\\.)?use(State|Reducer)|${name}=(React\\.)?useRef)[<(]`,
        ).test(component);
      return (
        mutator === 'ArrayDeclaration' &&
        isOfHook &&
        list?.type === 'ArrayExpression' &&
        list.elements.map(codeOf).every(isSteady)
      );
    },
  },
  {
    name: 'cancelled-pattern',
    says: 'A separator that no longer repeats, where the next call drops the empty parts',
    example: 'parts = text.split(/,+/).filter(Boolean);',
    holds: ({ path: [node, , , call], mutator, replacement, codeOf }) =>
      mutator === 'Regex' &&
      codeOf(call).endsWith(`.split(${codeOf(node)}).filter(Boolean)`) &&
      codeOf(node).replace(/\+(?=\/\w*$)/, '') === replacement.replace(/\s/g, ''),
  },
  {
    name: 'small-pattern',
    says: `The mutants of one regular expression after its first ${MOST_OF_A_PATTERN}, unless they drop an anchor. These are tried, and count where a test kills them`,
    // Tests kill most of these, and the score would fall without them.
    counts: isKilled,
    example: 'pattern = /a+b+c+d+e+/;',
    holds: ({ path: [node], mutator, replacement, rank, codeOf }) => {
      const withoutAnchors = (pattern: string) => pattern.replace(/\s|(?<![[\\])[$^]/g, '');
      return (
        mutator === 'Regex' &&
        rank >= MOST_OF_A_PATTERN &&
        withoutAnchors(codeOf(node)) !== withoutAnchors(replacement)
      );
    },
  },
];

/** Such a call whose result is not used, or a block or an `if` that holds nothing else, apart from statements like `also`. */
function onlyCalls(node: SyntaxNode | null | undefined, callee: RegExp, site: Site, also?: RegExp): boolean {
  const holds = (inner?: SyntaxNode | null) =>
    also?.test(site.codeOf(inner)) || onlyCalls(inner, callee, site, also);
  if (node?.type === 'BlockStatement') return node.body.length > 0 && node.body.every(holds);
  if (node?.type === 'IfStatement')
    return holds(node.consequent) && (!node.alternate || holds(node.alternate));
  if (node?.type !== 'ExpressionStatement') return false;
  const call = 'argument' in node.expression ? node.expression.argument : node.expression;
  return Boolean(call && 'callee' in call && callee.test(site.codeOf(call.callee).replaceAll('#', '')));
}

function textsIn(node: SyntaxNode): string[] {
  if (node.type === 'StringLiteral') return [node.value];
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.raw);
  return node.type === 'BinaryExpression' ? [node.left, node.right].flatMap(textsIn) : [''];
}
