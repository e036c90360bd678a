import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { UsageError } from '../errors';
import { readText } from '../files/io';
import { LIMITS } from '../limits';
import type { Config, ConfigSchema } from './schema';
import { parseYaml } from './yaml';

export const CONFIG_FILES = [
  '.codedecay/config.yml',
  '.codedecay/config.yaml',
  '.codedecay/config.json',
  'codedecay.config.yml',
  'codedecay.config.yaml',
  'codedecay.config.json',
] as const;

export interface ConfigWarning {
  file: string;
  line: number;
  /** The unknown key, and the known one that is most like it. */
  key?: string;
  nearest?: string;
  message: string;
}

export interface LoadedConfig {
  config: Config;
  /** Relative to the workspace; absent when there is no file. */
  file?: string;
  warnings: ConfigWarning[];
  /** The line on which a key stands, or its nearest parent. */
  lineOf(path: PropertyKey[]): number;
}

const EMPTY = 'This config file is empty, so no check is on. Delete it, and run "codedecay init".';

export function findConfigFile(root: string): string | undefined {
  return CONFIG_FILES.find((file) => existsSync(join(root, file)));
}

export function loadConfig(root: string, schema: ConfigSchema): LoadedConfig {
  const file = findConfigFile(root);
  if (!file) return { config: schema.parse({}), warnings: [], lineOf: () => 1 };
  const stats = statSync(join(root, file));
  if (!stats.isFile() || stats.size > LIMITS.configBytes) {
    throw new UsageError(`${file} must be a file of at most ${LIMITS.configBytes} bytes.`);
  }
  return parseConfig(readText(join(root, file)), file, schema);
}

export function parseConfig(source: string, file: string, schema: ConfigSchema): LoadedConfig {
  const { data: written, lineOf } = parseYaml(source, file);
  const data = written ?? {};
  const issuesOfData = () =>
    (schema.safeParse(data).error?.issues ?? []).flatMap((issue) => innermost(issue));
  const found = issuesOfData();
  const issues = found.filter((issue) => fillEmptySection(data, issue)).length > 0 ? issuesOfData() : found;
  const errors = issues.filter((issue) => !nearestKey(issue));
  if (errors.length > 0) {
    const describe = ({ path, message }: Issue) =>
      `${file}:${lineOf(path)}: ${keyName(path)}: ${message.replace(/^Invalid \w+: /, '')}.`;
    throw new UsageError(errors.map(describe).join('\n'));
  }

  const warnings: ConfigWarning[] = issues.map((issue) => {
    removeKey(data, issue.path);
    const [key, nearest] = [keyName(issue.path), nearestKey(issue) ?? ''];
    const message = `Unknown key ${key} is ignored. The nearest known key is "${nearest}".`;
    return { file, line: lineOf(issue.path), key, nearest, message };
  });
  if (Object.keys(data as object).length === 0) warnings.push({ file, line: 1, message: EMPTY });
  return { config: schema.parse(data), file, warnings, lineOf };
}

type Issue = z.core.$ZodIssue;

/** Of a union's complaints, those of the alternative that has the value's type say what is really wrong. */
function innermost(issue: Issue, parent: PropertyKey[] = []): Issue[] {
  const path = [...parent, ...issue.path];
  const nested =
    issue.code === 'invalid_key'
      ? issue.issues
      : issue.code === 'invalid_union'
        ? issue.errors.find((errors) => errors.some((e) => e.path.length > 0 || e.code !== 'invalid_type'))
        : undefined;
  return nested?.flatMap((inner) => innermost(inner, path)) ?? [{ ...issue, path }];
}

function nearestKey(issue: Issue): string | undefined {
  return issue.code === 'custom' ? issue.params?.['nearest'] : undefined;
}

function keyName(path: PropertyKey[]): string {
  const name = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  return name.slice(1) || 'the top level';
}

function valueAt(data: unknown, path: PropertyKey[]): unknown {
  return path.reduce((node, key) => (node as Record<PropertyKey, unknown> | null | undefined)?.[key], data);
}

function removeKey(data: unknown, path: PropertyKey[]): void {
  Reflect.deleteProperty(valueAt(data, path.slice(0, -1)) as object, path.at(-1) ?? '');
}

/** YAML reads a section whose entries are all commented out as null. Returns whether this was one. */
function fillEmptySection(data: unknown, issue: Issue): boolean {
  const key = issue.path.at(-1);
  if (typeof key !== 'string' || valueAt(data, issue.path) !== null) return false;
  const expected = (issue.code === 'invalid_union' ? issue.errors.flat() : [issue]).map(
    (one) => one.code === 'invalid_type' && one.expected,
  );
  const isMap = expected.includes('object') || expected.includes('record');
  return (
    (isMap || expected.includes('array')) &&
    Reflect.set(valueAt(data, issue.path.slice(0, -1)) as object, key, isMap ? {} : [])
  );
}
