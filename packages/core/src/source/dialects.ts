/** What the text of a language shows without a parser. Each pattern sees a statement without its literals. */
export interface Dialect {
  /** Comments in the first group, and strings. */
  literals: RegExp;
  /** The brackets inside which a statement goes on. */
  brackets: RegExp;
  /** Whether a statement goes on after `line`, given its `first` line and how many brackets are `open`. */
  continues(at: { first: string; line: string; next: string; open: number }): boolean;
  /** Statements that run nothing. */
  declaration: RegExp;
  /** Statements that run nothing, and neither does anything that is indented under them. */
  declarationBlock: RegExp;
  /** Statements that only introduce what is indented under them. */
  header: RegExp;
  /** Takes the name from a header that is a function's. */
  functionName: RegExp;
  isCountedExactly?: boolean;
  /** Statements that a compiler may fold away. */
  constant?: RegExp;
  /** Whether a later line of a statement runs exactly when the statement does, and has no count of its own. */
  followsStatement(line: string, statement: string): boolean;
  /** The comment that takes a statement, with all under it, out of coverage. */
  noCover?: RegExp;
}

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
/** A comment spans lines only from the start of one, so that a misread string cannot hide the code below. */
const SLASH_COMMENT = String.raw`(//.*|/\*.*?\*/|^[ \t]*/\*[^]*?(?:\*/|(?![^])))`;

const python: Dialect = {
  literals: new RegExp(String.raw`(#.*)|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|${QUOTED}`, 'g'),
  brackets: /[()[\]{}]/g,
  // A decorator belongs to the definition below it.
  continues: ({ first, line, next, open }) =>
    open > 0 ||
    (first.startsWith('@') &&
      /^(@|(async )?def |class )/.test(next) &&
      !/^(async )?def |:( \.\.\.)?$/.test(line)),
  // A string that stands alone is a docstring.
  declaration: /^((import|global|nonlocal) |from \S+ import\b|[rRuU]?["\s]+$|\.\.\.$)/,
  declarationBlock: /^if (typing\.)?TYPE_CHECKING:/,
  header: /^(@.* )?(async def|def|class) .*:$/,
  functionName: /\bdef (\w+)/,
  isCountedExactly: true,
  followsStatement: (_line, statement) =>
    !/.\b(if|else|and|or|for|lambda|assert)\b|^assert\b/.test(statement),
  noCover: /#\s*pragma:?\s*no\s*cover/i,
};

const go: Dialect = {
  literals: new RegExp(`${SLASH_COMMENT}|\`[^\`]*\`|${QUOTED}`, 'gm'),
  brackets: /[()[\]]/g,
  continues: ({ line, open }) => open > 0 && !line.endsWith('{'),
  declaration: /^(package|import)\b/,
  declarationBlock: /^type\b/,
  header: /^func .*\{$|^(case\b.*|default):$/,
  functionName: /^func (?:\([^()]*\) )?(\w+)/,
  // A Go profile names every line of a block, and none outside a function.
  isCountedExactly: true,
  followsStatement: () => false,
};

const MODIFIERS = String.raw`(?:(?:public|protected|private|static|final|abstract|sealed|transient|volatile|native|@[\w.]+(?:\([^()]*\))?) )*`;
const TYPE = String.raw`(?:void|boolean|byte|char|short|int|long|float|double|[A-Z]\w*(?:\.\w+)*)(?:<[^=()]*>)?(?:\[\])*`;
const NO_VALUE = String.raw`${MODIFIERS}(?:<[^=()]*> )?${TYPE} \w+(?:\(.*\)(?: throws [\w., ]+)?)?;$`;
const CONTROL = String.raw`(?:if|else|for|while|do|switch|when|try|catch|synchronized ?\(|return|throw|new)\b`;
const TYPE_HEADER = String.raw`(?:\w+ )*(?:class|enum|record|object) \w`;
const METHOD_HEADER = String.raw`(?!${CONTROL})(?!.*->)(?:@\w+\([^()]*\) )*[\w@<][^=(]*[\w>\]] [\w.]+ ?\(`;

const jvm: Dialect = {
  literals: new RegExp(`${SLASH_COMMENT}|"""[^]*?"""|${QUOTED}`, 'gm'),
  brackets: /[()[\]]/g,
  continues: ({ line, next, open }) =>
    !/[{;]$/.test(line) &&
    (open > 0 ||
      /([=?.]|[^+]\+|->|&&|\|\|)$/.test(line) ||
      /^([.?:{]|\+[^+]|&&|\|\||(throws|extends|implements)\b)/.test(next)),
  declaration: new RegExp(
    String.raw`^(?:(?:package|import) |${MODIFIERS}@?interface |${MODIFIERS}@[\w.]+(?:\(.*\))?$|${NO_VALUE})`,
  ),
  declarationBlock: /^(open )?module [\w.]+ \{/,
  header: new RegExp(String.raw`^(?:(?:${TYPE_HEADER}|${METHOD_HEADER}).*\{|(?:case\b.*|default):)$`),
  functionName: /^(?!(?:[\w@]+ )*(?:class|record|object|enum|case) )(?:@\w+(?:\([^()]*\))? )*[^(]*?(\w+) ?\(/,
  constant: /^[\w ]+ [A-Z][A-Z\d_]*(: \w+)? = (-?[\w.]+|"");?$/,
  // JaCoCo counts a line with a call by itself, and a header would overrule that count.
  followsStatement: (line, statement) =>
    !line.includes('(') && !/\?|->|&&|\|\||.\{|\b(if|else|for|while|case|assert)\b/.test(statement),
};

export const DIALECTS: Partial<Record<string, Dialect>> = { python, go, jvm };
