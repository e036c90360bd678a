import { isTypeOnly, type SyntaxNode } from '@codedecay/core';
import { withoutExport } from './declarations';

/** A piece of code without its layout, comments and types. Two with one `id` mean the same. */
export interface Shape {
  id: number;
  label: string;
  slots: Record<string, Shape[]>;
  node: SyntaxNode;
}

const TYPES = 'typeAnnotation returnType typeParameters typeArguments superTypeParameters superTypeArguments';
const MEANINGLESS = new Set(
  `type start end loc range extra shorthand expression implements accessibility abstract override readonly definite
  declare selfClosing closingElement closingFragment importKind exportKind ${TYPES}`.split(/\s+/),
);
const WRAPPERS =
  /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ParenthesizedExpression)$/;
/** Braces around one statement in these say nothing. */
const BODIES = /^(If|For|ForIn|ForOf|While|DoWhile)Statement$/;

/** Gives shapes their ids, so that those of all files of one change can be compared. */
export class Shaper {
  private readonly ids = new Map<string, number>();
  private readonly bySpelling = new Map<string, Shape>();

  /** Most statements of a changed file are spelled alike in both versions, and nobody looks into those. */
  statementsOf(text: string, statements: SyntaxNode[], locate: (path: string) => string): Shape[] {
    return statements.flatMap((node) => {
      const spelling = `${node.type} ${text.slice(node.start ?? 0, node.end ?? 0)}`;
      const own = () => this.shapesOf([node], locate)[0];
      const twin = this.bySpelling.get(spelling);
      if (twin) return new Twin(twin, withoutExport(node), own);
      const shape = own();
      // What a path leads to depends on where its file lies.
      if (shape && !/\b(import|require)\b/.test(spelling)) this.bySpelling.set(spelling, shape);
      return shape ?? [];
    });
  }

  /** `locate` turns a relative path that the code imports into one that does not depend on where files lie. */
  shapesOf(statements: SyntaxNode[], locate: (path: string) => string): Shape[] {
    const make = (node: SyntaxNode, label: string, slots: Shape['slots'] = {}): Shape => {
      const key =
        label + Object.entries(slots).map(([slot, inner]) => `|${slot}:${inner.map(({ id }) => id)}`);
      const id = this.ids.get(key) ?? this.ids.size;
      this.ids.set(key, id);
      return { id, label, slots, node };
    };

    function listOf(
      nodes: (SyntaxNode | null)[],
      parent: SyntaxNode | undefined,
      keepsTypes: boolean,
    ): Shape[] {
      if (parent?.type === 'JSXElement' || parent?.type === 'JSXFragment') {
        return jsxChildren(nodes as SyntaxNode[]).map(({ node, text }) =>
          text === undefined ? shapeOf(node, parent, false) : make(node, `text ${text}`),
        );
      }
      return nodes.flatMap((node) => {
        if (!node) return parent ? make(parent, 'hole') : [];
        return !keepsTypes && isNothing(node) ? [] : shapeOf(node, parent, keepsTypes);
      });
    }

    function shapeOf(node: SyntaxNode, parent: SyntaxNode | undefined, hasMetadata: boolean): Shape {
      if (WRAPPERS.test(node.type))
        return shapeOf((node as { expression: SyntaxNode }).expression, parent, hasMetadata);
      if (node.type === 'ExportNamedDeclaration' && node.declaration)
        return shapeOf(node.declaration, parent, false);
      const leaf = leafLabel(node, parent, locate);
      if (leaf !== undefined) return make(node, leaf);
      if (node.type === 'LogicalExpression')
        return make(node, `Logical ${node.operator}`, {
          operands: listOf(operandsOf(node, node.operator), node, false),
        });

      const keepsTypes = node.type !== 'BlockStatement' && (hasMetadata || emitsTypes(node, parent));
      const scalars: string[] = [];
      const slots: Shape['slots'] = {};
      for (const [key, value] of Object.entries(node)) {
        const isInner = typeof value === 'object' && value !== null;
        const isKept =
          (key === 'expression' && isInner) || (keepsTypes && TYPES.includes(key) && key !== 'type');
        if ((MEANINGLESS.has(key) && !isKept) || (key === 'optional' && !node.type.endsWith('Expression')))
          continue;
        if (!isInner)
          scalars.push(value === null || value === undefined || value === false ? '' : `${key}=${value}`);
        else {
          const inner: SyntaxNode[] =
            BODIES.test(node.type) && value.type === 'BlockStatement' ? value.body : [value].flat();
          const shapes = listOf(
            inner,
            key === 'children' || !node.type.startsWith('JSX') ? node : undefined,
            keepsTypes,
          );
          if (shapes.length > 0) slots[key] = shapes;
        }
      }
      return make(node, [node.type, ...scalars.filter(Boolean).sort()].join(' '), sorted(slots));
    }

    const decorated = new WeakSet<SyntaxNode>();
    /** TypeScript emits the types of decorated members, and of a decorated class's constructor. */
    function emitsTypes(node: SyntaxNode, parent?: SyntaxNode): boolean {
      const isDecorated = 'decorators' in node && Boolean(node.decorators?.length);
      if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') {
        if (isDecorated) decorated.add(node.body);
        return false;
      }
      const isConstructor = node.type === 'ClassMethod' && node.kind === 'constructor';
      return isDecorated || (isConstructor && parent !== undefined && decorated.has(parent));
    }

    return listOf(statements, undefined, false);
  }
}

/** The shape of a statement that is spelled like another. */
class Twin implements Shape {
  readonly id: number;
  readonly label: string;
  private shape?: Shape;

  constructor(
    { id, label }: Shape,
    readonly node: SyntaxNode,
    private readonly own: () => Shape | undefined,
  ) {
    [this.id, this.label] = [id, label];
  }

  get slots(): Shape['slots'] {
    return (this.shape ??= this.own())?.slots ?? {};
  }
}

function sorted(slots: Shape['slots']): Shape['slots'] {
  return Object.fromEntries(Object.entries(slots).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function isNothing(node: SyntaxNode): boolean {
  return node.type === 'EmptyStatement' || isTypeOnly(node);
}

/** For what formatters spell in several ways. */
function leafLabel(
  node: SyntaxNode,
  parent: SyntaxNode | undefined,
  locate: (path: string) => string,
): string | undefined {
  const isKey =
    parent && 'key' in parent && parent.key === node && !('computed' in parent && parent.computed);
  if (isKey && node.type === 'Identifier') return `key ${node.name}`;
  if (isKey && 'value' in node) return `key ${String(node.value)}`;
  if (node.type === 'StringLiteral') {
    const callee = parent?.type === 'CallExpression' ? parent.callee : undefined;
    const isPath = callee?.type === 'Import' || (callee?.type === 'Identifier' && callee.name === 'require');
    return `string ${isPath ? locate(node.value) : node.value}`;
  }
  if (node.type === 'TemplateElement') return `template ${node.value.raw}`;
  if (node.type === 'RegExpLiteral') return `pattern ${[...node.flags].sort().join('')}/${node.pattern}`;
  if (node.type === 'NumericLiteral' || node.type === 'BooleanLiteral') return `value ${node.value}`;
  return node.type === 'BigIntLiteral' ? `big ${BigInt(node.value)}` : undefined;
}

/** Formatters drop the brackets of `a && (b && c)`. */
function operandsOf(node: SyntaxNode, operator: string): SyntaxNode[] {
  return node.type === 'LogicalExpression' && node.operator === operator
    ? [node.left, node.right].flatMap((side) => operandsOf(side, operator))
    : [node];
}

/** JSX drops the white space around line breaks, and formatters write a space as `{' '}` to keep it. */
function jsxChildren(children: SyntaxNode[]): { node: SyntaxNode; text?: string }[] {
  const joined: { node: SyntaxNode; text?: string }[] = [];
  for (const node of children) {
    const inner = node.type === 'JSXExpressionContainer' ? node.expression : undefined;
    const text =
      node.type === 'JSXText'
        ? node.value
            .replace(/^[ \t\r]*\n[ \t\r\n]*|[ \t\r]*\n[ \t\r\n]*$/g, '')
            .replace(/[ \t\r]*\n[ \t\r\n]*/g, ' ')
        : inner?.type === 'StringLiteral'
          ? inner.value
          : inner?.type === 'JSXEmptyExpression'
            ? ''
            : undefined;
    const last = joined.at(-1);
    if (text !== undefined && last?.text !== undefined) last.text += text;
    else if (text !== '') joined.push({ node, text });
  }
  return joined;
}
