// Code that gives the same result whichever way it goes.
import { walk, type SyntaxNode } from '@codedecay/core';
import { siblingsOf, type Site } from './site';

/** A guard looks like a shortcut. So the store must have its name, and what returns early must be the value itself. */
export function isOfCache({ path, codeOf }: Site): boolean {
  const body = path.find((_, at) => path[at + 1] && 'params' in (path[at + 1] as SyntaxNode));
  if (!body || !/cache|memo/i.test(codeOf(body))) return false;
  const statements: SyntaxNode[] = [];
  walk(
    body,
    (node) =>
      void (
        /^(ExpressionStatement|IfStatement|VariableDeclaration)$/.test(node.type) && statements.push(node)
      ),
  );

  return statements.some((store) => {
    const [, cache = '', key = '', index] =
      /^([\w.#]*(?:cache|memo(?!ry))\w*)(?:\.set\(([\w.]+),|\[([\w.]+)\]=(?!=))/i.exec(codeOf(store)) ?? [];
    const lookup = index ? `${cache}[${index}]` : `${cache}.get(${key})`;
    const holder = statements
      .map(codeOf)
      .flatMap((code) =>
        /^(?:const|let)(\w+)=(.*?)!?;?$/.exec(code)?.[2] === lookup
          ? /^(?:const|let)(\w+)/.exec(code)?.[1]
          : [],
      )[0];
    const values = [lookup, holder];
    const asks = (test: SyntaxNode) =>
      [...values, `${cache}.has(${key})`, `${index}in${cache}`].includes(
        codeOf(test).replace(/^!|[!=]==?(undefined|null)$/g, ''),
      );
    const returns = (node: SyntaxNode) =>
      values.includes(/^\{?return(.*?)!?(?:as\w+)?;?\}?$/.exec(codeOf(node))?.[1] ?? '');
    const fills = (node: SyntaxNode) =>
      (node.start ?? 0) <= (store.start ?? 0) && (store.end ?? 0) <= (node.end ?? 0);
    const shortcut = statements.find(
      (one) =>
        one.type === 'IfStatement' && asks(one.test) && (returns(one.consequent) || fills(one.consequent)),
    );
    if (!cache || shortcut?.type !== 'IfStatement') return false;
    const isEarly = returns(shortcut.consequent);
    // Where the function is done once it has stored, the store is what it is for.
    const rest = codeOf(body).split(codeOf(shortcut)).at(-1) ?? '';
    const isUsed = isEarly || rest.includes(lookup) || Boolean(holder && rest.includes(`return${holder}`));
    return (
      isUsed &&
      (path[0] === store || path.includes(shortcut.test) || (isEarly && path.includes(shortcut.consequent)))
    );
  });
}

const IS_EMPTY = /^(?:!([\w.#]+)\.(?:length|size)|([\w.#]+)\.(?:length|size)===?0)$/;
const HAS_ITEMS = /^([\w.#]+)\.(?:length|size)(?:>0|!==?0)?$/;

/** Only the mutants that take the long way. One that skips a list with items is for a test to notice. */
export function skipsEmptyList({ path, replacement, codeOf }: Site): boolean {
  const [node, statement] = path;
  if (statement?.type !== 'IfStatement' || statement.alternate) return false;
  const { test, consequent } = statement;
  const full = HAS_ITEMS.exec(codeOf(test))?.[1];
  const empty = IS_EMPTY.exec(codeOf(test))?.slice(1).find(Boolean);
  const isList = (one: SyntaxNode) => codeOf(one) === (full ?? empty);
  const calls = (call: SyntaxNode | null | undefined, methods: RegExp) =>
    call?.type === 'CallExpression' &&
    call.callee.type === 'MemberExpression' &&
    isList(call.callee.object) &&
    methods.test(codeOf(call.callee.property));
  const loops = (one: SyntaxNode): boolean =>
    (one.type === 'BlockStatement' && one.body.every(loops)) ||
    (one.type === 'ForOfStatement' && isList(one.right)) ||
    (one.type === 'ExpressionStatement' && calls(one.expression, /^forEach$/));
  if (full) return node === test && /^true$|>= 0$/.test(replacement) && loops(consequent);

  const { after } = siblingsOf(path, 1);
  const returned = /^\{?return(\[\])?;?\}?$/.exec(codeOf(consequent));
  const endsFunction = path[3] !== undefined && 'params' in path[3];
  const givesTheSame = returned?.[1]
    ? after[0]?.type === 'ReturnStatement' && calls(after[0].argument, /^(map|flatMap|filter)$/)
    : returned !== null && endsFunction && after.every(loops);
  return givesTheSame && replacement === (node === test ? 'false' : '{}');
}

/** As `a >= b ? a : b` for `a > b ? a : b`, or `a >= b` for `a > b` where they differ. */
export function decidesTie(site: Site): boolean {
  const { path, replacement, codeOf } = site;
  const [node, parent] = path;
  if (node?.type !== 'BinaryExpression' || !/^[<>]=?$/.test(node.operator)) return false;
  const [a = '', b = ''] = [node.left, node.right].map(codeOf);
  const other = node.operator.length === 1 ? `${node.operator}=` : node.operator[0];
  if (replacement.replace(/\s/g, '') !== `${a}${other}${b}` || /[(=]|\+\+|--/.test(`${a} ${b}`)) return false;
  const rest = codeOf(parent).replace(codeOf(node), '').replace(/[{};]/g, '');
  return [`?${a}:${b}`, `?${b}:${a}`, `if()${a}=${b}`, `if()${b}=${a}`].includes(rest) || differ(a, b, site);
}

/** Whether a test on the way here has shown that, and nothing after that test assigns to either. */
function differ(a: string, b: string, { path, codeOf }: Site): boolean {
  const compares = (test: SyntaxNode, operator: string) =>
    [`${a}${operator}${b}`, `${b}${operator}${a}`].includes(codeOf(test));
  const names: string[] = `${a} ${b}`.match(/[\w$]+/g) ?? [];
  const keepsThem = (code: SyntaxNode) => {
    let isKept = true;
    walk(code, (one) => {
      const target =
        one.type === 'AssignmentExpression' ? one.left : one.type === 'UpdateExpression' && one.argument;
      isKept &&=
        !target ||
        !codeOf(target)
          .match(/[\w$]+/g)
          ?.some((name) => names.includes(name));
    });
    return isKept;
  };
  // A function may be called at any later time.
  const outside = path.findIndex((node) => 'params' in node);
  return path.slice(0, outside < 0 ? undefined : outside).some((node, at) => {
    const outer = path[at + 1];
    if (outer?.type === 'IfStatement')
      return outer.consequent === node && compares(outer.test, '!==') && keepsThem(node);
    const { before } = siblingsOf(path, at);
    const guard = before.findLastIndex((one) => isGuard(one) && compares(one.test, '==='));
    return guard >= 0 && [...before.slice(guard + 1), node].every(keepsThem);
  });
}

/** An `if` after which the block goes on only where its test is false. */
export function isGuard(node: SyntaxNode | undefined): node is SyntaxNode & { type: 'IfStatement' } {
  if (node?.type !== 'IfStatement' || node.alternate) return false;
  const last = node.consequent.type === 'BlockStatement' ? node.consequent.body.at(-1) : node.consequent;
  return /^(Return|Throw|Continue|Break)Statement$/.test(last?.type ?? '');
}
