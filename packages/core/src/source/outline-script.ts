import type { Node } from '@babel/types';
import { linesOf, type LineRange } from '../model/lines';
import { splitLines } from '../text';
import { armsOf } from './arms';
import { ignoredLines } from './ignore-comments';
import type { Arm, Outline } from './outline-model';
import { onlyScripts, parseScript, rangeOf, scriptRangesOf, walk } from './syntax';

/** Brackets, separators and keywords that only join blocks. */
const STRUCTURE = /[\s{}()[\];,]+|=>|\b(?:else|try|finally|do|as|satisfies)\b|<\/[\w.]*>|^\s*\/?>/g;

const TYPE_LEVEL =
  /^(Import|ExportAll|TS(Interface|TypeAlias|Declare|ImportEquals|IndexSignature|Type(Annotation|Parameter)|ExpressionWithTypeArguments)|Directive$|InterpreterDirective)/;
const FUNCTIONS = ['FunctionDeclaration', 'ClassMethod', 'ClassPrivateMethod', 'ObjectMethod'];
const FUNCTION_LITERALS = ['ArrowFunctionExpression', 'FunctionExpression'];

export function outlineScript(file: string, text: string): Outline | undefined {
  const tree = parseScript(file, text);
  if (!tree) return undefined;

  const runtime = onlyScripts(text, scriptRangesOf(file, text)).split('');
  const erase = ({ start, end }: { start?: number | null; end?: number | null }) => {
    for (let at = start ?? 0; at < (end ?? 0); at++) if (runtime[at] !== '\n') runtime[at] = ' ';
  };
  const headers = new Map<number, LineRange>();
  const definitions = new Set<number>();
  const texts = new Map<number, number>();
  const optional = new Set<number>();
  const arms: Arm[] = [];

  tree.comments?.forEach(erase);
  walk(tree.program, (node, parent) => {
    if (runsNothing(node, parent)) {
      erase(node);
      return false;
    }
    arms.push(...armsOf(node, parent, text));
    const [first] = rangeOf(node);
    for (const [from, to] of node.type === 'TemplateLiteral' ? node.quasis.map(rangeOf) : [])
      for (const line of linesOf([from + 1, to])) texts.set(line, first);
    // Istanbul has no counter for a class, and this one has no member to stand for it.
    if (node.type === 'ClassDeclaration' && node.body.body.every((member) => runsNothing(member)))
      optional.add(first);
    // A property on its object's line is one of several things there.
    const body =
      node.type === 'ObjectProperty' && parent?.loc?.start.line === first ? undefined : bodyOf(node);
    if (!body) return true;
    if (body[0] === first && isDefinition(node)) definitions.add(first);
    for (const line of linesOf([first, body[0] - 1])) headers.set(line, body);
    return true;
  });

  const ignored = ignoredLines(tree);
  const lines = splitLines(runtime.join(''));
  const code = linesOf([1, lines.length]).filter(
    (line) => !ignored(line) && lines[line - 1]?.replace(STRUCTURE, ''),
  );
  return { code: new Set(code), headers, definitions, texts, optional, arms };
}

/** Whether a compiler leaves nothing of it. */
export function isTypeOnly(node: Node): boolean {
  if (
    /^TS(Interface|TypeAlias|Declare|IndexSignature)/.test(node.type) ||
    ('declare' in node && node.declare)
  )
    return true;
  switch (node.type) {
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return node.declaration ? isTypeOnly(node.declaration) : node.exportKind === 'type';
    case 'ClassProperty':
      return !node.value && !node.decorators?.length;
    case 'TSModuleDeclaration':
      return node.body?.type === 'TSModuleBlock' && node.body.body.every(isTypeOnly);
    default:
      return node.type === 'Identifier' && node.name === 'this';
  }
}

/** Vitest's tests inside a source file. */
export function isInSourceTest(node: Node): boolean {
  const test = node.type === 'IfStatement' ? node.test : undefined;
  return (
    test?.type === 'MemberExpression' &&
    test.object.type === 'MetaProperty' &&
    isNamed(test.property, 'vitest')
  );
}

/** Whether it has no line that a test could run or miss. */
export function runsNothing(node: Node, parent?: Node): boolean {
  if (TYPE_LEVEL.test(node.type) && node.type !== 'ImportExpression' && node.type !== 'Import') return true;
  if ('declare' in node && node.declare) return true;
  switch (node.type) {
    case 'ClassDeclaration':
      return (
        node.abstract === true &&
        !node.decorators?.length &&
        node.body.body.every((member) => runsNothing(member))
      );
    case 'ExpressionStatement':
      return (
        parent?.type !== 'BlockStatement' && (onlyExports(node.expression) || onlyDeclares(node.expression))
      );
    case 'TSEnumMember':
      return !node.initializer || node.initializer.type.endsWith('Literal');
    case 'IfStatement':
      return isInSourceTest(node);
    case 'ExportNamedDeclaration':
      return !node.declaration || runsNothing(node.declaration);
    case 'ExportDefaultDeclaration':
      return node.declaration.type === 'Identifier' || runsNothing(node.declaration);
    case 'VariableDeclaration':
      return (
        !parent?.type.startsWith('For') && node.declarations.every(({ init }) => !init || isRequire(init))
      );
    case 'ClassProperty':
    case 'ClassPrivateProperty':
      return !node.value;
    case 'TSEnumDeclaration':
      return node.const === true;
    case 'TSModuleDeclaration':
      return node.body?.type === 'TSModuleBlock' && node.body.body.every((inner) => runsNothing(inner));
    default:
      // The type after `as` or `satisfies`.
      return parent !== undefined && 'typeAnnotation' in parent && parent.typeAnnotation === node;
  }
}

function isNamed(node: Node, name: string): boolean {
  return node.type === 'Identifier' && node.name === name;
}

/** CommonJS's way to write `export { a, b }` and `export * from './c'`. */
function onlyExports(node: Node): boolean {
  const isExports = (target: Node): boolean =>
    isNamed(target, 'exports') ||
    (target.type === 'MemberExpression' &&
      (isExports(target.object) ||
        (isNamed(target.object, 'module') && isNamed(target.property, 'exports'))));
  const isPassedOn = (value: Node): boolean => {
    if (value.type === 'ObjectExpression') return value.properties.every(isPassedOn);
    if (value.type === 'ObjectProperty') return !value.computed && isPassedOn(value.value);
    return value.type === 'SpreadElement'
      ? isPassedOn(value.argument)
      : value.type === 'Identifier' || isRequire(value);
  };
  return node.type === 'AssignmentExpression' && isExports(node.left) && isPassedOn(node.right);
}

/** Vue's compiler reads these calls, and leaves nothing in their place. */
function onlyDeclares(node: Node): boolean {
  const isMacro = (callee: Node) =>
    callee.type === 'Identifier' && /^define(Props|Emits|Slots|Options)$/.test(callee.name);
  return node.type === 'CallExpression' && isMacro(node.callee);
}

function isRequire(node: Node): boolean {
  if (node.type === 'MemberExpression') return isRequire(node.object);
  return (
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require'
  );
}

/** The value that a declaration gives a name to. */
function valueOf(node: Node): Node | null | undefined {
  if (node.type === 'VariableDeclaration') {
    const init = node.declarations.length === 1 ? node.declarations[0]?.init : null;
    return init?.type === 'TSAsExpression' || init?.type === 'TSSatisfiesExpression' ? init.expression : init;
  }
  if (node.type === 'ClassProperty' || node.type === 'ClassPrivateProperty') return node.value;
  let value: Node | null =
    node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression'
      ? node.expression
      : node.type === 'ObjectProperty'
        ? node.value
        : node.type === 'ExportDefaultDeclaration'
          ? node.declaration
          : null;
  while (value?.type === 'AssignmentExpression') value = value.right;
  return FUNCTION_LITERALS.includes(value?.type ?? '') ? value : null;
}

function isDefinition(node: Node): boolean {
  return FUNCTIONS.includes(node.type) || FUNCTION_LITERALS.includes(valueOf(node)?.type ?? '');
}

/** The lines that a node introduces, if it is of a kind that tools give no count of its own. */
function bodyOf(node: Node): LineRange | undefined {
  const value = valueOf(node);
  if (value)
    return FUNCTION_LITERALS.includes(value.type) && 'body' in value
      ? inside(value.body as Node)
      : rangeOf(value);
  if (node.type === 'SwitchCase') return spanOf(node.consequent);
  const hasBody =
    FUNCTIONS.includes(node.type) || node.type === 'CatchClause' || node.type === 'ClassDeclaration';
  return hasBody && 'body' in node ? inside(node.body as Node) : undefined;
}

function inside(body: Node): LineRange | undefined {
  return body.type === 'BlockStatement' || body.type === 'ClassBody' ? spanOf(body.body) : rangeOf(body);
}

function spanOf(nodes: Node[]): LineRange | undefined {
  const [first, last] = [nodes[0], nodes.at(-1)];
  return first && last && [rangeOf(first)[0], rangeOf(last)[1]];
}
