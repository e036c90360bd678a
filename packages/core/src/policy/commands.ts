import { parse, type Command, type CommandArgument, type ParsedScript, type SyntaxNode } from 'unbash';
import { shellCommand } from '../shell';

export interface Word {
  value: string;
  /** As it was written, with its quotes. */
  text: string;
  /** It holds a variable or a substitution, so its value is known only when it runs. */
  isDynamic: boolean;
}

export interface SimpleCommand {
  words: Word[];
  /** The variables that are set in front of it. */
  assignments: Record<string, Word>;
  /** The subshells that it lies in, outermost first. A `cd` lasts only inside them. */
  shells: number[];
}

/** The word that stands for exactly this text. */
export function literalWord(value: string): Word {
  return { value, text: shellCommand([value]), isDynamic: false };
}

const EXPANSIONS = [
  'SimpleExpansion',
  'ParameterExpansion',
  'CommandExpansion',
  'ArithmeticExpansion',
  'BraceExpansion',
];
const SUBSHELLS = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'];

/** Every command that a shell line would run, in order, or the reason why the line cannot be read. */
export function parseCommands(line: string): SimpleCommand[] | { error: string } {
  const commands: SimpleCommand[] = [];
  let error: string | undefined;
  let subshells = 0;

  const visit = (node: SyntaxNode, shells: number[]): void => {
    if (node.type === 'Script') error ??= (node as ParsedScript).errors?.[0]?.message;
    const inner = SUBSHELLS.includes(node.type) ? [...shells, ++subshells] : shells;
    for (const child of childrenOf(node)) visit(child, inner);
    if (node.type === 'Command' && node.name)
      commands.push(toSimpleCommand(node, [node.name, ...node.args], shells));
  };
  visit(parse(line), []);
  return error ? { error } : commands;
}

function toSimpleCommand(node: Command, words: CommandArgument[], shells: number[]): SimpleCommand {
  return {
    words: words.map(toWord),
    assignments: Object.fromEntries(
      node.prefix.flatMap((item) =>
        item.type === 'Assignment'
          ? [[item.name, toWord(item.value.type === 'Word' ? item.value : item)]]
          : [],
      ),
    ),
    shells,
  };
}

function toWord(word: CommandArgument): Word {
  return { value: word.type === 'Word' ? word.value : word.text, text: word.text, isDynamic: expands(word) };
}

function expands(node: SyntaxNode): boolean {
  return EXPANSIONS.includes(node.type) || childrenOf(node).some(expands);
}

/** The parser computes some children on demand, and only its JSON form lists them all. */
function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const fields = (node as { toJSON?: () => object }).toJSON?.() ?? node;
  return Object.values(fields)
    .flat()
    .filter((value): value is SyntaxNode => typeof value === 'object' && value !== null && 'type' in value);
}
