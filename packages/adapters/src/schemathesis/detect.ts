import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { binFolders, isOnPath, type Folder } from '@codedecay/core';
import type { Detection, Signal } from '../adapter';
import { withoutProgram } from '../install';
import { frameworksOf, SERVERS } from '../frameworks';

export const INSTALL = {
  pipx: 'pipx install schemathesis',
  uv: 'uv tool install schemathesis',
  pip: 'pip install schemathesis',
  manual: 'https://schemathesis.readthedocs.io/',
};
export const CONFIG = 'schemathesis.toml';

const SCHEMA_FOLDERS = ['docs', 'schema', 'api', 'src'];
const SCHEMA_FILES = [
  ...['openapi', 'swagger'].flatMap((name) => ['yaml', 'yml', 'json'].map((ending) => `${name}.${ending}`)),
  ...['graphql', 'graphqls', 'gql'].map((ending) => `schema.${ending}`),
];

/** The project's schemas, relative to it, the likeliest first. */
export function findSchemas(folder: Folder): string[] {
  const ownFolders = SCHEMA_FOLDERS.filter(
    (name) => folder.has(name) && !folder.has(`${name}/package.json`) && !folder.has(`${name}/project.json`),
  );
  return ['', ...ownFolders.map((name) => `${name}/`)]
    .flatMap((prefix) => SCHEMA_FILES.map((file) => prefix + file))
    .filter((file) => folder.has(file));
}

export function isGraphql(schema: string): boolean {
  return /\.(graphqls?|gql)$/.test(schema);
}

export function defaultBaseUrl(schema: string): string {
  return `http://127.0.0.1:3000${isGraphql(schema) ? '/graphql' : ''}`;
}

export function isInstalled(folder: Folder): boolean {
  return (
    isOnPath('st') ||
    binFolders(folder.workspaceRoot, folder.path()).some((bin) => existsSync(join(bin, 'st')))
  );
}

export function detectSchemathesis(folder: Folder): Detection | undefined {
  const found = detectUse(folder);
  return !found || isInstalled(folder) ? found : withoutProgram(found, 'Not installed: st.', INSTALL);
}

function detectUse(folder: Folder): Detection | undefined {
  const schemas = findSchemas(folder);
  const hasConfig = folder.has(CONFIG);
  const frameworks = frameworksOf(folder, SERVERS);
  const signals: Signal[] = [
    ...schemas.map((source): Signal => ({
      kind: 'api-schema',
      value: isGraphql(source) ? 'graphql' : 'openapi',
      source,
    })),
    ...frameworks,
    ...(hasConfig ? [{ kind: 'tool-config', value: 'schemathesis', source: CONFIG } as const] : []),
  ];
  if (signals.length === 0) return undefined;

  const [schema] = schemas;
  if (!schema) {
    const clue = hasConfig ? `has ${CONFIG}` : `uses ${frameworks.map(({ value }) => value).join(', ')}`;
    const reason = `It ${clue}, but no OpenAPI or GraphQL schema was found. Name one with the "schema" key.`;
    return { state: hasConfig ? 'needs-setup' : 'recommended', priority: 'medium', reason, signals };
  }

  const server = ['serve', 'start', 'dev'].find((name) => name in folder.manifest.scripts);
  const settings = { schema, baseUrl: defaultBaseUrl(schema), ...(server && { dependsOn: [server] }) };
  const found = { priority: 'high', settings, signals } as const;
  // A schema alone is never `ready`: `init` would then send generated writes to a port that we only guess.
  if (!hasConfig) {
    return {
      ...found,
      state: 'recommended',
      reason: `It has ${schema}. Set baseUrl to where a test instance of the API runs.`,
    };
  }
  return { ...found, state: 'ready', reason: `It has ${schema} and ${CONFIG}.` };
}
