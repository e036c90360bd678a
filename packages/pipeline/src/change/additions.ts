import { parseScript, type SyntaxNode } from '@codedecay/core';

const TEST_FUNCTIONS = ['it', 'test', 'describe', 'suite'];
/** `only` switches the other tests off, and a mock is hoisted above them all, wherever it stands. */
export const REACHES_OTHER_TESTS =
  /\.only\b|\bf(it|describe)\s*[.(]|\bonly\s*:|\b(jest|vi)\s*\.\s*(mock|unmock|hoisted)\b/;
/** Comments that say how a test file runs. */
const PRAGMA = /@(jest|vitest)-environment.*/g;
const POSITIONS = new Set(['start', 'end', 'loc', 'range', 'extra']);

/** Whether an edit to a script leaves every old test as it was: it adds whole tests, or only reformats. */
export function onlyAddsTests(file: string, before: string, after: string): boolean {
  const [old, now] = [parseScript(file, before)?.program.body, parseScript(file, after)?.program.body];
  if (!old || !now || String(before.match(PRAGMA)) !== String(after.match(PRAGMA))) return false;

  // A new name could shadow one that the old tests use, such as `expect`.
  const oldWords = new Set(before.match(/[\w$]+/g));
  const [oldImports, newImports] = [importsOf(old), importsOf(now)];
  const keepsImports =
    [...oldImports].every(([name, origin]) => newImports.get(name) === origin) &&
    [...newImports.keys()].every((name) => oldImports.has(name) || !oldWords.has(name));

  const isHarmless = (node: SyntaxNode) =>
    isTestCall(node)
      ? !REACHES_OTHER_TESTS.test(after.slice(node.start ?? 0, node.end ?? 0))
      : node.type === 'FunctionDeclaration' && !oldWords.has(node.id?.name ?? '');

  function extendsBlock(oldBlock: SyntaxNode[], newBlock: SyntaxNode[]): boolean {
    const pending = oldBlock.filter((node) => !bindingsOf(node));
    for (const node of newBlock.filter((one) => !bindingsOf(one))) {
      const [next] = pending;
      if (next && (canonical(next) === canonical(node) || extendsSuite(next, node))) pending.shift();
      else if (!isHarmless(node)) return false;
    }
    return pending.length === 0;
  }

  function extendsSuite(oldNode: SyntaxNode, newNode: SyntaxNode): boolean {
    const [was, is] = [suiteOf(oldNode), suiteOf(newNode)];
    return was !== undefined && is !== undefined && was.head === is.head && extendsBlock(was.body, is.body);
  }

  return keepsImports && extendsBlock(old, now);
}

function canonical(value: unknown): string {
  return JSON.stringify(value, (key, inner) =>
    POSITIONS.has(key) ? undefined : typeof inner === 'bigint' ? String(inner) : inner,
  );
}

export function rootName(node: SyntaxNode): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MemberExpression') return rootName(node.object);
  if (node.type === 'TaggedTemplateExpression') return rootName(node.tag);
  return node.type === 'CallExpression' ? rootName(node.callee) : undefined;
}

export function isTestCall(node: SyntaxNode): boolean {
  return (
    node.type === 'ExpressionStatement' &&
    node.expression.type === 'CallExpression' &&
    TEST_FUNCTIONS.includes(rootName(node.expression) ?? '')
  );
}

function suiteOf(node: SyntaxNode): { head: string; body: SyntaxNode[] } | undefined {
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'CallExpression') return undefined;
  const { callee, arguments: args } = node.expression;
  const callback = args.at(-1);
  const isSuite = ['describe', 'suite'].includes(rootName(callee) ?? '');
  const body =
    callback?.type === 'ArrowFunctionExpression' || callback?.type === 'FunctionExpression'
      ? callback.body
      : undefined;
  // An import inside a suite is compared like any other statement of it.
  const isPlain = body?.type === 'BlockStatement' && !body.body.some(bindingsOf);
  return isSuite && isPlain ? { head: canonical([callee, args.slice(0, -1)]), body: body.body } : undefined;
}

export function importsOf(block: SyntaxNode[]): Map<string, string> {
  return new Map(block.flatMap((node) => bindingsOf(node) ?? []));
}

/** The names that an `import` or a `require` brings in, each with where it comes from. */
function bindingsOf(node: SyntaxNode): [name: string, origin: string][] | undefined {
  if (node.type === 'ImportDeclaration' && node.specifiers.length > 0) {
    return node.specifiers.map((specifier) => [specifier.local.name, canonical([node.source, specifier])]);
  }
  const [declarator, ...more] = node.type === 'VariableDeclaration' ? node.declarations : [];
  const { id, init } = declarator ?? {};
  if (
    more.length > 0 ||
    id?.type !== 'ObjectPattern' ||
    init?.type !== 'CallExpression' ||
    rootName(init) !== 'require'
  )
    return undefined;
  return id.properties.map((property) => [
    rootName(property.type === 'ObjectProperty' ? property.value : property.argument) ?? '',
    canonical([init, property]),
  ]);
}
