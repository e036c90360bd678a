import {
  parseScript,
  placesIn,
  walk,
  type Mutant,
  type SyntaxNode,
  type SyntaxTree,
  type TextEdit,
} from '@codedecay/core';
import type { Fault } from '@codedecay/trials';

const LOOSE = /^(Logical|Binary|Conditional|Assignment|Sequence|Await|Yield|TSAs|TSSatisfies)Expression$/;
const TIGHT = /^(Logical|Binary|Unary|Await|(Optional)?Member|TS\w+)Expression$/;

export function idOf({ file, line, column, endLine, endColumn, replacement }: Mutant): string {
  return JSON.stringify([file, line, column, endLine, endColumn, replacement]);
}

/** Makes the mutants of one file into edits of its text. */
export function faultMaker(file: string, text: string): (mutant: Mutant) => Fault {
  const tree = parseScript(file, text);
  const { offsetOf } = placesIn(text);
  return (mutant) => {
    const { line, column, endLine = line, endColumn, replacement = '' } = mutant;
    const edit = {
      start: offsetOf(line, column),
      end: offsetOf(endLine, endColumn),
      text: withoutOuterComments(replacement),
    };
    return { file, line, edits: [tree ? inContext(edit, tree) : edit] };
  };
}

/**
 * A condition that is made constant may stop narrowing a type, and then no longer compiles. The same mutant
 * of its last operand mostly does, and asks the same of the tests.
 */
export function onLastOperand(mutant: Mutant, text: string): Mutant | undefined {
  const { file, line, column, endLine = line, endColumn, replacement = '' } = mutant;
  const operator = { true: '&&', false: '||' }[replacement];
  const tree = operator && parseScript(file, text);
  if (!tree) return undefined;
  const { offsetOf, placeOf } = placesIn(text);
  const whole = { start: offsetOf(line, column), end: offsetOf(endLine, endColumn), text: '' };
  let operand: SyntaxNode | undefined;
  walk(tree.program, (node) => {
    if (node.type === 'LogicalExpression' && node.operator === operator && isWhole(node, whole))
      operand = node.right;
  });
  const end = placeOf(operand?.end ?? 0);
  return operand && { ...mutant, ...placeOf(operand.start ?? 0), endLine: end.line, endColumn: end.column };
}

/** Stryker prints a replacement by itself, so `a || b` has no brackets even where `&& c` follows. */
function inContext(edit: TextEdit, tree: SyntaxTree): TextEdit {
  let bindsTighter = false;
  let opensStatement = false;
  walk(tree.program, (node, parent) => {
    if (node !== tree.program && ((node.start ?? 0) > edit.start || (node.end ?? 0) < edit.end)) return false;
    opensStatement ||=
      node.type === 'ExpressionStatement' && node.start === edit.start && !isWhole(node, edit);
    if (isWhole(node, edit) && !node.extra?.['parenthesized']) bindsTighter = TIGHT.test(parent?.type ?? '');
    return true;
  });
  const text = bindsTighter && isLoose(edit.text) ? `(${edit.text})` : edit.text;
  // Without semicolons, a bracket would continue the line before.
  return { ...edit, text: opensStatement && /^[([`]/.test(text) ? `void 0, ${text}` : text };
}

/** Stryker prints the comments around an expression with it. One at its end would swallow the rest of the line. */
function withoutOuterComments(replacement: string): string {
  const node = /\/[/*]/.test(replacement) ? expressionOf(replacement) : undefined;
  return node ? replacement.slice((node.start ?? 0) - 1, (node.end ?? 0) - 1) : replacement;
}

function isLoose(text: string): boolean {
  return LOOSE.test(expressionOf(text)?.type ?? '');
}

/** Its places count from the bracket that is put before it. */
function expressionOf(text: string): SyntaxNode | undefined {
  // `<T>a` is a cast in the one, and an element in the other.
  const tree = parseScript('mutant.tsx', `(${text}\n)`) ?? parseScript('mutant.ts', `(${text}\n)`);
  const statement = tree?.program.body[0];
  return statement?.type === 'ExpressionStatement' ? statement.expression : undefined;
}

function isWhole(node: SyntaxNode, { start, end }: TextEdit): boolean {
  return node.start === start && node.end === end && node.type !== 'ExpressionStatement';
}
