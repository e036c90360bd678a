import { applyEdits, findNodeAtLocation, modify, parseTree, type Node } from 'jsonc-parser';

/** The rest of a line that holds no further value: at most a trailing comma and a comment. */
const LINE_END = /^[ \t]*(,?)[ \t]*(\/\/.*|\/\*.*?\*\/)?(?=\r?\n)/;

/**
 * Sets one value in a JSON file, and changes no other character of it. The library's own formatter
 * would re-indent the neighbours. `undefined` removes a key, and the index -1 appends to a list.
 */
export function setInJson(text: string, path: (string | number)[], value: unknown): string {
  const [root, key, parentPath] = [parseTree(text), path.at(-1), path.slice(0, -1)];
  if (value === undefined || !root || key === undefined)
    return applyEdits(text, modify(text, path, value, {}));
  const parent = findNodeAtLocation(root, parentPath);
  if (!parent) return setInJson(text, parentPath, key === -1 ? [value] : { [key]: value });

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineAt = (depth: number) => `${text.includes('\r\n') ? '\r\n' : '\n'}${step.repeat(depth)}`;
  const printed = print(value, step).replaceAll('\n', lineAt(path.length));
  const replace = (from: number, to: number, content: string) =>
    text.slice(0, from) + content + text.slice(to);
  const endOf = ({ offset, length }: Node) => offset + length;

  const existing = key === -1 ? undefined : findNodeAtLocation(root, path);
  if (existing) return replace(existing.offset, endOf(existing), printed);

  const entry = key === -1 ? printed : `${JSON.stringify(key)}: ${printed}`;
  const last = parent.children?.at(-1);
  if (!last) {
    const inside = text.slice(parent.offset + 1, endOf(parent) - 1).trimEnd();
    return replace(
      parent.offset + 1,
      endOf(parent) - 1,
      `${inside}${lineAt(path.length)}${entry}${lineAt(parentPath.length)}`,
    );
  }
  const [rest, comma] = LINE_END.exec(text.slice(endOf(last))) ?? [];
  if (rest === undefined) return replace(endOf(last), endOf(last), `, ${entry}`);
  return replace(
    endOf(last),
    endOf(last) + rest.length,
    `${comma ? '' : ','}${rest}${lineAt(path.length)}${entry}${comma}`,
  );
}

/** A list stays on one line, as people write `dependsOn`. */
function print(value: unknown, step: string): string {
  const inline = (inner: unknown): string =>
    JSON.stringify(inner, null, 1)
      .replace(/\[\n\s*/g, '[')
      .replace(/\n\s*\]/g, ']')
      .replace(/\n\s*/g, ' ');
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return inline(value);
  const entries = Object.entries(value).map(
    ([key, inner]) => `${JSON.stringify(key)}: ${print(inner, step)}`,
  );
  return `{\n${entries.join(',\n')}`.replaceAll('\n', `\n${step}`) + '\n}';
}
