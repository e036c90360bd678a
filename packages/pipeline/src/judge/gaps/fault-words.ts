import { splitLines, type Mutant } from '@codedecay/core';

/** A fault in words that need no knowledge of mutation testing. */
export interface FaultWords {
  /** Follows "No test fails if". */
  clause: string;
  /** Follows "Add". */
  remedy?: string;
  /** How likely a real bug of its kind is, from 0 to 9. */
  weight: number;
}

const LONGEST_QUOTE = 90;
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\p{L}\p{N}_$]+|[<>=!]=*|&&|\|\||\?\?|\?\.|\+\+|--|\S/gu;
const LITERAL = /^-?\d[\w.]*$|^(["']).*\1$/;
const BOUNDARY = /^(<,<=|<=,<|>,>=|>=,>)$/;

/** Code in a message, on one line. */
export function quote(code: string): string {
  const line = code.replace(/\s+/g, ' ').trim();
  const text =
    line.length > LONGEST_QUOTE
      ? `${line.slice(0, LONGEST_QUOTE / 2)}…${line.slice(-LONGEST_QUOTE / 2)}`
      : line;
  return text.includes('`') ? `\`\` ${text.replaceAll('``', '` `')} \`\`` : `\`${text}\``;
}

export function wordsFor(fault: Mutant, text: string): FaultWords {
  const { mutator, replacement, description } = fault;
  if (mutator === 'undo')
    return {
      clause: `${description ? `the edit to ${quote(description)}` : 'this edit'} is undone`,
      weight: 5,
    };
  const original = originalOf(fault, text);
  if (original === undefined || replacement === undefined)
    return { clause: `this code is changed (${description ?? mutator})`, weight: 4 };

  if (/^(true|false)$/i.test(replacement) && !/^(true|false)$/i.test(original)) {
    const remedy = `a case where it is ${/true/i.test(replacement) ? 'false' : 'true'}, and check the result`;
    return { clause: `${quote(original)} is always ${replacement}`, remedy, weight: 8 };
  }
  if (replacement === '{}' && mutator === 'BlockStatement')
    return {
      clause: `${quote(original.slice(1, -1))} is removed`,
      remedy: 'a check of what it does',
      weight: 7,
    };
  if (mutator === 'CallExpression')
    return { clause: `${quote(original)} is removed`, remedy: 'a check of what it does', weight: 7 };
  if (mutator === 'ReturnValue')
    return {
      clause: `${quote(replacement)} is returned in place of ${quote(original)}`,
      remedy: 'a check of that result',
      weight: 7,
    };
  if (/^(""|``|\{\}|\[\])$/.test(replacement))
    return {
      clause: `${quote(original)} is emptied`,
      remedy: 'a check of that value',
      weight: /^[[{]/.test(original) ? 4 : 2,
    };
  if (/Stryker was here|^b?"filled"$/.test(replacement))
    return { clause: `${quote(original)} is not empty`, remedy: 'a check of that value', weight: 1 };
  return swapWords(original, replacement);
}

function swapWords(original: string, replacement: string): FaultWords {
  const [was, is] = [[...original.matchAll(TOKEN)], [...replacement.matchAll(TOKEN)]];
  let [first, last] = [0, 0];
  const shortest = Math.min(was.length, is.length);
  while (first < shortest && was[first]?.[0] === is[first]?.[0]) first++;
  while (first + last < shortest && was.at(-1 - last)?.[0] === is.at(-1 - last)?.[0]) last++;
  const middleOf = (text: string, tokens: typeof was) =>
    text.slice(tokens[first]?.index ?? text.length, tokens[tokens.length - last]?.index).trim();
  const [from, to] = [middleOf(original, was), middleOf(replacement, is)];
  const left = original.slice(0, was[first]?.index).trim();
  const right = original.slice(was[was.length - last]?.index ?? original.length);

  if (from === '?.')
    return {
      clause: `the ${quote('?.')} after ${quote(left)} is dropped`,
      remedy: 'a case where that is missing',
      weight: 2,
    };
  if (from && !to)
    return { clause: `${quote(from)} is left out`, remedy: 'a case where it makes a difference', weight: 8 };
  const clause = `${quote(from)} becomes ${quote(to)}`;
  if (BOUNDARY.test(`${from},${to}`))
    return { clause, remedy: `a case where ${equality([left, right])}`, weight: 9 };
  if (was.length === 1)
    return {
      clause: `${quote(original)} becomes ${quote(replacement)}`,
      remedy: 'a check of that value',
      weight: 5,
    };
  if (was.length === is.length && first + last === was.length - 1)
    return { clause: `${clause} in ${quote(original)}`, weight: 6 };
  const isShort = Math.max(original.length, replacement.length) <= LONGEST_QUOTE;
  return {
    clause: isShort ? `${quote(original)} becomes ${quote(replacement)}` : 'the code is changed as shown',
    weight: 3,
  };
}

function equality([left = '', right = '']: string[]): string {
  if (LITERAL.test(right)) return `${quote(left)} is ${right}`;
  return LITERAL.test(left) ? `${quote(right)} is ${left}` : `${quote(left)} equals ${quote(right)}`;
}

function originalOf({ line, column, endLine, endColumn }: Mutant, text: string): string | undefined {
  if (!column || !endLine || !endColumn) return undefined;
  const lines = splitLines(text).slice(line - 1, endLine);
  return (
    [...lines.slice(0, -1), lines.at(-1)?.slice(0, endColumn - 1)].join('\n').slice(column - 1) || undefined
  );
}
