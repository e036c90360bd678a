// Code that the machine decides, and no test.
import type { SyntaxNode } from '@codedecay/core';
import type { Site } from './site';

const TOP = /^(globalThis|global|window|self)\.(?=.)/;
const HOST = '(window|document|navigator|self|global|globalThis|process|Deno|Bun|Buffer|require|module)';
const BUILT_IN =
  '(performance|crypto|console|setImmediate|queueMicrotask|structuredClone|[A-Z][a-z]\\w*|URL\\w*)';
/** What some platforms lack. Any other name on `window` may be the program's own, which a test can set. */
const PART = new RegExp(`^(${HOST}|${BUILT_IN})(\\.[a-z]\\w*)?$`);
/** A method that older or other engines lack, as in `Error.captureStackTrace`. */
const FEATURE = /^(console|Object|Array|Error|Promise|Symbol|Number|String|Iterator|Reflect)\.[a-z]\w*$/;
const SYSTEM = /^(process\.(platform|arch)|(os\.)?platform\(\))$/;
const HOST_LINK = new RegExp(
  `^(globalThis|global|window|self)\\??\\.${HOST}(\\?\\.\\w+(\\?\\.\\(.*\\))?)?$`,
  's',
);

export function testsPlatform(site: Site): boolean {
  const { path, mutator, codeOf } = site;
  const isOptionalHost = mutator === 'OptionalChaining' && HOST_LINK.test(codeOf(path[0]));
  return isOptionalHost || path.some((node) => isPlatformTest(node, site));
}

/** Only the whole value. What no test reaches within the one that this platform gets is a gap. */
export function isChosenByPlatform(site: Site): boolean {
  const [, parent] = site.path;
  return parent?.type === 'ConditionalExpression' && isPlatformTest(parent.test, site);
}

/** Wholly so: `isServer && !option` is for a test to try. */
function isPlatformTest(given: SyntaxNode, site: Site): boolean {
  const node = site.valueOf(given);
  if (node.type === 'LogicalExpression')
    return [node.left, node.right].every((one) => isPlatformTest(one, site));
  if (node.type === 'UnaryExpression') return node.operator === '!' && isPlatformTest(node.argument, site);
  if (node.type !== 'BinaryExpression') return FEATURE.test(globalName(node, site));
  if (!/^[!=]==?$/.test(node.operator)) return false;
  const compares = (value: SyntaxNode, other: SyntaxNode) =>
    other.type !== 'StringLiteral'
      ? /^(undefined|null)$/.test(site.codeOf(other)) && FEATURE.test(globalName(value, site))
      : value.type === 'UnaryExpression' && value.operator === 'typeof'
        ? PART.test(globalName(value.argument, site))
        : SYSTEM.test(globalName(value, site) || site.codeOf(site.valueOf(value)));
  return compares(node.left, node.right) || compares(node.right, node.left);
}

/** As `Iterator.from` for `found?.from`, after `const found = globalThis.Iterator`. Empty for what is no global's. */
function globalName(given: SyntaxNode, site: Site): string {
  const node = site.valueOf(given);
  if (node.type === 'Identifier') return site.isDeclared(node.name) ? '' : node.name;
  const isNamed =
    (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') && !node.computed;
  const owner = isNamed && globalName(node.object, site);
  return owner ? `${owner}.${site.codeOf(node.property)}`.replace(TOP, '') : '';
}
