// Code in which a mutant would be no fault of the product, whatever `skipArid` says.

/** @typedef {import('@babel/types').Node} Node */

/** The compilers of Vue and Svelte read these calls, and refuse anything in them that is decided at run time. */
const MACROS = /^(define(Props|Emits|Model|Options|Slots|PageMeta)|withDefaults)$/;

/**
 * @param {{ node: Node }} path
 */
export function whyIgnored({ node }) {
  if (node.type === 'CallExpression' && MACROS.test(nameOf(node.callee))) return "A compiler's macro";
  if (node.type === 'IfStatement' && nameOf(node.test) === 'import.meta.vitest') return 'Tests in the source';
  return undefined;
}

/**
 * @param {Node} node
 * @returns {string}
 */
function nameOf(node) {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  if (node.type === 'PrivateName') return node.id.name;
  const isMember = node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
  return isMember ? `${nameOf(node.object)}.${nameOf(node.property)}` : '';
}
