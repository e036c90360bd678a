import { posix } from 'node:path';
import { parseCommands, shellCommand, type AdapterSettings, type Folder } from '@codedecay/core';
import { SCRATCH, type ToolPlan } from '../adapter';
import { CONFIG, defaultBaseUrl, findSchemas } from './detect';

export interface DefaultPlan {
  /** Relative to the workspace, or a URL. */
  schema: string;
  baseUrl: string;
  waitMs: number;
  seed: number;
  args: string[];
}

/** The user's command says what is tested. `schema` only locates findings, and `baseUrl` is only awaited. */
export interface OwnPlan {
  command: string;
  schema?: string;
  baseUrl?: string;
  waitMs: number;
}

export type SchemathesisPlan = DefaultPlan | OwnPlan;

interface Context {
  folder: Folder;
  settings: AdapterSettings & Partial<Omit<DefaultPlan, 'args'>>;
}

export function planSchemathesis({ folder, settings }: Context): ToolPlan<SchemathesisPlan> {
  const { command, baseUrl, waitMs = 60_000, seed = 1, args = [] } = settings;
  // The result depends on a live server, which no cache key can see.
  const common = (schema?: string) => ({
    cache: false,
    usesPort: true,
    inputs: [
      ...(schema && !isUrl(schema) ? [schema] : []),
      ...(folder.workspace.has(CONFIG) ? [CONFIG] : []),
    ],
  });
  if (command) {
    const schema = schemaIn(command, folder) ?? settings.schema;
    return { ...common(schema), command, plan: { command, schema, baseUrl, waitMs } };
  }
  const schema = settings.schema ?? folder.relative(findSchemas(folder)[0] ?? 'openapi.yaml');
  const plan = { schema, baseUrl: baseUrl ?? defaultBaseUrl(schema), waitMs, seed, args };
  return {
    ...common(schema),
    command: commandOf(plan, folder, `${SCRATCH}/junit.xml`),
    plan,
    versionCommand: 'st --version',
  };
}

export function commandOf(
  { schema, baseUrl, seed, args }: DefaultPlan,
  folder: Folder,
  report: string,
): string {
  const location = isUrl(schema) || posix.isAbsolute(schema) ? schema : posix.relative(folder.root, schema);
  return shellCommand([
    ...['st', 'run', location, '--url', baseUrl, '--seed', String(seed), ...args],
    ...['--no-color', '--report-junit-path', report],
  ]);
}

export function isUrl(schema: string): boolean {
  return schema.includes('://');
}

function schemaIn(command: string, folder: Folder): string | undefined {
  const commands = parseCommands(command);
  const words = 'error' in commands ? [] : commands.flatMap((one) => one.words.map(({ value }) => value));
  const file = words.find((word) => /\.(ya?ml|json|graphqls?|gql)$/.test(word) && folder.has(word));
  return file && folder.relative(file);
}
