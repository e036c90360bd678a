import { parseScript, rangeOf, walk, type SyntaxNode } from '@codedecay/core';
import { importsOf, isTestCall, REACHES_OTHER_TESTS, rootName } from './additions';
import { Shaper, type Shape } from './meaning/shape';

const SUITES = ['describe', 'suite'];
const HOOK = /^(before|after)(Each|All)?$/;
const ASSERTION = /^(await\s+)?(expect|assert|t\.|(vi|vitest)\.waitFor)/;
const REPLACES_CODE =
  /\b(spyOn|stub\w*|doMock|useFakeTimers|mock\.|mock(Return|Implementation|Resolved|Rejected)|skip\b)|\.extend\b/;
/** What linters have people change, and no test's power depends on. */
const STYLE = / (kind=(const|let|var)|async=true|optional=true)|^Optional/g;

/** A test, or without one a whole helper file, with the statements around it that it can see. */
interface Placed {
  test?: Shape;
  suites: Shape[];
  scope: Shape[];
}

export interface Expectations {
  /** Whether any old test may assert less, or on other inputs. */
  mayBeWeaker: boolean;
  /** The first lines of the old tests that do not. */
  keptLines: number[];
}

/** Tells the old tests of a script whose assertions or inputs an edit has changed from those that it has not. */
export function compareExpectations(file: string, before: string, after: string): Expectations {
  const [old, now] = [before, after].map((text) => parseScript(file, text)?.program.body);
  const oldWords = new Set(before.match(/[\w$]+/g));
  const [oldImports, newImports] = [importsOf(old ?? []), importsOf(now ?? [])];
  const isRebound = ([name, origin]: [string, string]) =>
    oldWords.has(name) && oldImports.get(name) !== origin;
  if (!old || !now || [...newImports].some(isRebound) || /\.only\b/.test(after))
    return { mayBeWeaker: true, keptLines: [] };

  const textOf = ({ start, end }: SyntaxNode) => after.slice(start ?? 0, end ?? 0);

  function isHarmless({ node }: Shape, beside: Shape[], isInTest: boolean): boolean {
    const text = textOf(node);
    if (REACHES_OTHER_TESTS.test(text) || REPLACES_CODE.test(text)) return false;
    const isUsed = (name: string) =>
      beside.some((one) =>
        before
          .slice(one.node.start ?? 0, one.node.end ?? 0)
          .match(/[\w$]+/g)
          ?.includes(name),
      );
    if (node.type === 'ObjectProperty') return !oldWords.has(textOf(node.key));
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration')
      return !oldWords.has(node.id?.name ?? '');
    if (node.type === 'VariableDeclaration')
      return node.declarations.every(({ id }) =>
        textOf(id)
          .split(':')[0]
          ?.match(/[\w$]+/g)
          ?.every((name) => !isUsed(name)),
      );
    // Around the tests, one more route or fixture that is about something new.
    const isNewSetUp = !isInTest && (text.match(/[\w$]+/g) ?? []).some((word) => !oldWords.has(word));
    const isCall = (node.type === 'ExpressionStatement' ? node.expression : node).type === 'CallExpression';
    if (isCall && isNewSetUp && !assignsAny(node, oldWords)) return true;
    if (node.type !== 'ExpressionStatement') return false;
    const { expression } = node;
    if (expression.type === 'AssignmentExpression') {
      // A new variable, or a new listener.
      return expression.left.type === 'Identifier'
        ? !oldWords.has(expression.left.name)
        : /\.on\w+$/.test(textOf(expression.left));
    }
    return ASSERTION.test(text) || (HOOK.test(rootName(expression) ?? '') && !assignsAny(node, oldWords));
  }

  function keepsAll(was: Shape[], is: Shape[], isInTest: boolean, beside = was): boolean {
    const pending = [...was];
    for (const shape of is) {
      if (pending[0] && keeps(pending[0], shape, isInTest)) pending.shift();
      else if (!isHarmless(shape, beside, isInTest)) return false;
    }
    return pending.length === 0;
  }

  function keeps(was: Shape, is: Shape, isInTest: boolean): boolean {
    if (was.id === is.id) return true;
    const [awaited] =
      is.label === 'AwaitExpression' && was.label !== is.label ? (is.slots['argument'] ?? []) : [];
    if (awaited) return keeps(was, awaited, isInTest);
    const plain = ({ label }: Shape) => label.replace(STYLE, '').replace('Logical ??', 'Logical ||');
    const slots = Object.keys({ ...was.slots, ...is.slots });
    return (
      plain(was) === plain(is) &&
      slots.every((slot) => keepsAll(was.slots[slot] ?? [], is.slots[slot] ?? [], isInTest))
    );
  }

  const shaper = new Shaper();
  const [oldTests, newTests] = [old, now].map((body) => {
    const shapes = shaper.shapesOf(
      body.filter((node) => importsOf([node]).size === 0),
      (path) => path,
    );
    const tests = testsIn(shapes, [], []);
    return tests.length > 0 ? tests : [{ suites: [], scope: shapes }];
  }) as [Placed[], Placed[]];
  const isKept = (was: Placed) =>
    newTests.some(
      (is) =>
        (was.test && is.test ? keeps(was.test, is.test, true) : was.test === is.test) &&
        String(was.suites.map(({ id }) => id)) === String(is.suites.map(({ id }) => id)) &&
        keepsAll(was.scope, is.scope, false, was.scope.concat(was.test ?? [])),
    );
  const kept = oldTests.filter(isKept);
  return {
    mayBeWeaker: kept.length < oldTests.length,
    keptLines: kept.flatMap(({ test }) => (test ? rangeOf(test.node)[0] : [])),
  };
}

function testsIn(block: Shape[], suites: Shape[], outer: Shape[]): Placed[] {
  const scope = [...outer, ...block.filter(({ node }) => !isTestCall(node))];
  return block.flatMap((statement): Placed[] => {
    const [call] = isTestCall(statement.node) ? (statement.slots['expression'] ?? []) : [];
    if (!call) return [];
    const { callee = [], arguments: given = [] } = call.slots;
    // A title checks nothing.
    const args = given.filter(({ label }, at) => at > 0 || !label.startsWith('string '));
    const body = SUITES.includes(rootName(call.node) ?? '')
      ? args.at(-1)?.slots['body']?.[0]?.slots['body']
      : undefined;
    if (body) return testsIn(body, [...suites, ...callee, ...args.slice(0, -1)], scope);
    return [{ test: { ...call, slots: { callee, arguments: args } }, suites, scope }];
  });
}

function assignsAny(root: SyntaxNode, names: Set<string>): boolean {
  let found = false;
  walk(
    root,
    (node) =>
      void (found ||=
        node.type === 'AssignmentExpression' && node.left.type === 'Identifier' && names.has(node.left.name)),
  );
  return found;
}
