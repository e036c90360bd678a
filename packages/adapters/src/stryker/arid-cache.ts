import { walk, type SyntaxNode } from '@codedecay/core';
import type { Site } from './site';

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
    const isUsed = isEarly || values.some((value) => value && codeOf(body).includes(`return${value}`));
    return (
      isUsed &&
      (path[0] === store || path.includes(shortcut.test) || (isEarly && path.includes(shortcut.consequent)))
    );
  });
}
