import type { Node } from '@babel/types';
import { linesOf, type LineRange } from '../model/lines';
import { splitLines } from '../text';
import { ignoredLines } from './ignore-comments';
import type { Outline } from './outline-model';
import { parseScript, rangeOf, walk } from './syntax';

/** Brackets, separators and keywords that only join blocks. */
const STRUCTURE = /[\s{}()[\];,]+|=>|\b(?:else|try|finally|do|as|satisfies)\b|<\/[\w.]*>|^\s*\/?>/g;

const TYPE_LEVEL =
  /^(Import|ExportAll|TS(Interface|TypeAlias|Declare|ImportEquals|IndexSignature|Type(Annotation|Parameter)|ExpressionWithTypeArguments)|Directive$|InterpreterDirective)/;
const FUNCTIONS = ['FunctionDeclaration', 'ClassMethod', 'ClassPrivateMethod', 'ObjectMethod'];
const FUNCTION_LITERALS = ['ArrowFunctionExpression', 'FunctionExpression'];

export function outlineScript(file: string, text: string): Outline | undefined {
  const tree = parseScript(file, text);
  if (!tree) return undefined;

  const runtime = text.split('');
  const erase = ({ start, end }: { start?: number | null; end?: number | null }) => {
    for (let at = start ?? 0; at < (end ?? 0); at++) if (runtime[at] !== '\n') runtime[at] = ' ';
  };
  const headers = new Map<number, LineRange>();
  const definitions = new Set<number>();

  tree.comments?.forEach(erase);
  walk(tree.program, (node, parent) => {
    if (runsNothing(node, parent)) {
      erase(node);
      return false;
    }
    const body = bodyOf(node);
    if (!body) return true;
    const [first, last] = rangeOf(node);
    if (first === last && isDefinition(node)) definitions.add(first);
    for (const line of linesOf([first, body[0] - 1])) headers.set(line, body);
    return true;
  });

  const ignored = ignoredLines(tree);
  const lines = splitLines(runtime.join(''));
  const code = linesOf([1, lines.length]).filter(
    (line) => !ignored(line) && lines[line - 1]?.replace(STRUCTURE, ''),
  );
  return { code: new Set(code), headers, definitions };
}

function runsNothing(node: Node, parent?: Node): boolean {
  if (TYPE_LEVEL.test(node.type) && node.type !== 'ImportExpression' && node.type !== 'Import') return true;
  if ('declare' in node && node.declare) return true;
  switch (node.type) {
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

function isRequire(node: Node): boolean {
  if (node.type === 'MemberExpression') return isRequire(node.object);
  return (
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require'
  );
}

/** The value that a declaration gives a name to. */
function valueOf(node: Node): Node | null | undefined {
  if (node.type === 'VariableDeclaration')
    return node.declarations.length === 1 ? node.declarations[0]?.init : null;
  return node.type === 'ClassProperty' || node.type === 'ClassPrivateProperty' ? node.value : null;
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
