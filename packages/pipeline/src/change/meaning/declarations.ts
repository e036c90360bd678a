import { isFunction, namesDeclaredBy, walk, type SyntaxNode } from '@codedecay/core';

const INERT =
  /^(\w+Literal|Identifier|TemplateElement|(Object|Array|Unary|Binary|TSAs|TSSatisfies)Expression|Object(Property)|Variable(Declaration|Declarator)|Class(Declaration|Expression|Body|(Private)?Property)|PrivateName|TSEnum\w+)$/;

export function withoutExport(node: SyntaxNode): SyntaxNode {
  return node.type === 'ExportNamedDeclaration' && node.declaration ? node.declaration : node;
}

/** The value that a statement, a property or a member gives a name to. */
function valueOf(node: SyntaxNode): SyntaxNode | null | undefined {
  if (node.type === 'VariableDeclaration') return node.declarations[0]?.init;
  if (node.type === 'ExportDefaultDeclaration') return node.declaration;
  if (node.type === 'ExpressionStatement')
    return node.expression.type === 'AssignmentExpression' ? node.expression.right : undefined;
  return 'key' in node && 'value' in node ? node.value : undefined;
}

export function definesFunction(node: SyntaxNode): boolean {
  return isFunction(node) || isFunction(valueOf(node));
}

/** The one name that a declaration or a member introduces. `exports.pay = () => {}` declares `pay`. */
export function nameOf(node: SyntaxNode | null | undefined): string | undefined {
  if (!node) return undefined;
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'StringLiteral') return node.value;
  if (node.type === 'ExportDefaultDeclaration') return 'default';
  if (node.type === 'VariableDeclaration')
    return node.declarations.length === 1 ? nameOf(node.declarations[0]?.id) : undefined;
  if (node.type === 'ExpressionStatement') {
    const target = node.expression.type === 'AssignmentExpression' && node.expression.left;
    return target && target.type === 'MemberExpression' && definesFunction(node)
      ? nameOf(target.property)
      : undefined;
  }
  if ('key' in node) return 'computed' in node && node.computed ? undefined : nameOf(node.key);
  return 'id' in node ? nameOf(node.id) : undefined;
}

export function isDeclaration(node: SyntaxNode): boolean {
  const isMember = /^Class(Private)?(Method|Property)$/.test(node.type);
  return (isMember || /Declaration$|^ExpressionStatement$/.test(node.type)) && nameOf(node) !== undefined;
}

/** Whether its place does not matter: nothing happens when it is passed, other than that a name gets a value. */
export function isMovable(node: SyntaxNode): boolean {
  if (!isDeclaration(node) || node.type.endsWith('Property')) return false;
  let isInert = true;
  const root = /^(ExpressionStatement|ExportDefaultDeclaration)$/.test(node.type) ? valueOf(node) : node;
  walk(root ?? node, (inner) => {
    const isDecorated = 'decorators' in inner && Boolean(inner.decorators?.length);
    const runsLater =
      isFunction(inner) || (/^Class\w*Property$/.test(inner.type) && !('static' in inner && inner.static));
    const isType = /^TS(?!Enum|As|Satisfies|Module)/.test(inner.type);
    isInert &&= !isDecorated && (runsLater || isType || INERT.test(inner.type));
    return isInert && !runsLater && !isType;
  });
  return isInert;
}

/** The names that some code uses when it runs and does not declare inside itself. */
export function namesUsedIn(root: SyntaxNode): Set<string> {
  const [used, declared] = [new Set<string>(), new Set<string>()];
  walk(root, (node, parent) => {
    if (
      /^TS(Type(Annotation|Parameter|Alias|Reference)|Interface|ExpressionWithTypeArguments)/.test(node.type)
    )
      return false;
    for (const name of namesDeclaredBy(node)) declared.add(name);
    const isLabel =
      parent &&
      !('computed' in parent && parent.computed) &&
      ['key', 'property', 'name'].some((slot) => isIn(parent, slot, node));
    const isTag = parent?.type === 'JSXOpeningElement';
    if ((node.type === 'Identifier' || node.type === 'JSXIdentifier') && (!isLabel || isTag))
      used.add(node.name);
    return true;
  });
  return new Set([...used].filter((name) => !declared.has(name)));
}

function isIn(parent: SyntaxNode, slot: string, node: SyntaxNode): boolean {
  return (parent as unknown as Record<string, unknown>)[slot] === node;
}
