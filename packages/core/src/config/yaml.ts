import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { messageOf, UsageError } from '../errors';
import { LIMITS, nestsTooDeep } from '../limits';

/** A file of the user's settings. `lineOf` gives the line on which a key stands, or its nearest parent. */
export function parseYaml(
  source: string,
  file: string,
): { data: unknown; lineOf(path: PropertyKey[]): number } {
  // Read as UTF-8, a UTF-16 file is valid YAML with unknown keys only: every check would be off.
  if (source.includes('\0'))
    throw new UsageError(`${file}:1: this is not UTF-8 text. Save the file as UTF-8.`);
  const lines = new LineCounter();
  const document = parseDocument(source, { lineCounter: lines, merge: true, prettyErrors: false });
  const [syntaxError] = document.errors;
  if (syntaxError?.code === 'RESOURCE_EXHAUSTION') throw tooDeep(file);
  if (syntaxError) {
    const { line } = lines.linePos(syntaxError.pos[0]);
    throw new UsageError(`${file}:${line}: this is not valid YAML: ${syntaxError.message}.`);
  }
  return { data: toData(document, file), lineOf: (path) => lines.linePos(offsetOf(document, path)).line };
}

function toData(document: Document, file: string): unknown {
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: LIMITS.yamlAliases }) ?? null;
  } catch (error) {
    throw new UsageError(`${file}: its aliases cannot be resolved: ${messageOf(error)}`);
  }
  if (nestsTooDeep(data)) throw tooDeep(file);
  // The copy parts the values that aliases share, so that dropping an unknown key touches one place.
  return JSON.parse(JSON.stringify(data));
}

function tooDeep(file: string): UsageError {
  return new UsageError(
    `${file}: its values nest deeper than the limit of ${LIMITS.nesting}. Look for a missing bracket, or an alias inside its own anchor.`,
  );
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parentPath = path.slice(0, -1);
  const parent = document.getIn(parentPath, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, parentPath);
}
