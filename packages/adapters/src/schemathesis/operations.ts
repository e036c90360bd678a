import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';

/** The line of each operation, by the name that Schemathesis gives it. */
export type OperationLines = Map<string, number>;

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query'];

/** Reads YAML and JSON alike. The operations of a path that is only a `$ref` lie on that path's line. */
export function openApiOperations(text: string): OperationLines {
  const lineCounter = new LineCounter();
  const entriesOf = (node: unknown) =>
    (isMap(node) ? node.items : []).flatMap(({ key, value }) =>
      isScalar(key) && key.range
        ? { name: String(key.value), line: lineCounter.linePos(key.range[0]).line, value }
        : [],
    );
  const paths = entriesOf(parseDocument(text, { lineCounter, uniqueKeys: false }).get('paths'));
  return new Map(
    paths.flatMap((path) => {
      const own = entriesOf(path.value);
      const isElsewhere =
        (isNode(path.value) && !isMap(path.value)) || own.some(({ name }) => name === '$ref');
      const methods = isElsewhere ? METHODS.map((name) => ({ name, line: path.line })) : own;
      return methods
        .filter(({ name }) => METHODS.includes(name))
        .map(({ name, line }) => [`${name.toUpperCase()} ${path.name}`, line] as const);
    }),
  );
}

/** Every field of every object type, as `Type.field`. */
export function graphqlOperations(text: string): OperationLines {
  const lines: OperationLines = new Map();
  let [line, type, isInBody, parentheses] = [1, '', false, 0];
  let name = { text: '', line };
  for (const [token] of text.matchAll(/"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|#.*|\w+|[{}():\n]/g)) {
    line += token.split('\n').length - 1;
    if (token === '(' || token === ')') parentheses += token === '(' ? 1 : -1;
    if (parentheses > 0) continue;

    if (token === '{') isInBody = true;
    else if (token === '}') [isInBody, type] = [false, ''];
    else if (token === ':' && type) lines.set(`${type}.${name.text}`, name.line);
    else if (/^\w/.test(token)) {
      if (!isInBody && name.text === 'type') type = token;
      name = { text: token, line };
    }
  }
  return lines;
}

/** The operation that the last of some `curl` commands calls. A literal segment beats a parameter. */
export function operationCalledBy(requests: string, operations: string[]): string | undefined {
  const last = requests.split(/^(?=curl )/m).at(-1) ?? '';
  const method = /^curl -X (\w+)/.exec(last)?.[1];
  const path = [...last.matchAll(/https?:\/\/[^/\s']+([^\s'?]*)/g)].at(-1)?.[1] ?? '';
  const called = path.split('/').reverse();
  const literals = (segments: string[]) => segments.filter((segment) => !segment.includes('{'));

  const matches = operations
    .filter((operation) => operation.startsWith(`${method} `))
    .map((operation) => ({ operation, segments: operation.split('/').slice(1).reverse() }))
    .filter(({ segments }) =>
      segments.every((segment, at) => (segment.includes('{') ? called[at] : segment === called[at])),
    );
  return matches.sort((a, b) => literals(b.segments).length - literals(a.segments).length)[0]?.operation;
}
