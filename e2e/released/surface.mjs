// All that a user's program can be written against, read from a built package.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';

export const RELEASED_LIST = new URL('surface.txt', import.meta.url);

export function readReleased() {
  return readFileSync(RELEASED_LIST, 'utf8').split('\n').filter(Boolean);
}

/** One line for each name. `dist` is the `dist` folder of `@codedecay/nx`. */
export async function surfaceOf(dist) {
  const read = (file) => readFileSync(join(dist, file), 'utf8');
  const json = (file) => JSON.parse(read(file));
  const exportsOf = (entry) => Object.keys(createRequire(import.meta.url)(join(dist, `${entry}.js`)));
  const collection = (kind) =>
    Object.entries(json(`${kind}s.json`)[`${kind}s`]).flatMap(([name, { schema }]) =>
      pathsOf(json(schema), `${kind} ${name}`),
    );
  const { definitions } = json('schemas/report.schema.json');
  const config = json('schemas/config.schema.json');
  const lines = [
    ...['index', 'plugin'].flatMap((entry) => exportsOf(entry).map((name) => `export ${entry} ${name}`)),
    ...[...read('index.d.ts').matchAll(/^export (?:interface|type) (\w+)/gm)].map(
      ([, name]) => `type ${name}`,
    ),
    ...collection('generator'),
    ...collection('executor'),
    ...pathsOf(config, 'config', config.definitions),
    ...Object.entries(definitions).flatMap(([name, schema]) => pathsOf(schema, `report ${name}`)),
    ...(await flagsOf(join(dist, 'cli.js'))),
    ...(await toolsOf(join(dist, 'cli.js'))),
  ];
  // A project's entry takes the keys that the top level takes.
  const repeatsTop = (line) =>
    line.includes('.projects.*') && lines.includes(line.replace('.projects.*', ''));
  return [...new Set(lines)].filter((line) => !repeatsTop(line)).sort();
}

/** A JSON Schema's keys at every depth, with the values that they are limited to. */
function pathsOf(schema, path, definitions = {}) {
  if (typeof schema !== 'object') return [];
  const within = (inner, step = '') => pathsOf(inner, path + step, definitions);
  const { properties = {}, additionalProperties, items, anyOf = [], oneOf = [], allOf = [] } = schema;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    path,
    ...values.map((value) => `${path} = ${value}`),
    ...Object.entries(properties).flatMap(([key, inner]) => within(inner, `.${key}`)),
    ...within(additionalProperties, '.*'),
    ...[definitions[schema.$ref?.split('/').at(-1)], items, ...anyOf, ...oneOf, ...allOf].flatMap((inner) =>
      within(inner),
    ),
  ];
}

async function flagsOf(cli) {
  const help = async (...words) => (await execa(process.execPath, [cli, ...words, '--help'])).stdout;
  const commands = [...(await help()).matchAll(/^ {2}([\w-]+) \[options\]/gm)].map(([, name]) => name);
  const flagsIn = async (name) =>
    [...(await help(name)).matchAll(/^ {2}(--[\w-]+)/gm)].map(([, flag]) => `command ${name} ${flag}`);
  return (await Promise.all(commands.map(flagsIn))).flat();
}

async function toolsOf(cli) {
  const client = new Client({ name: 'surface', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'] }));
  try {
    const { tools } = await client.listTools();
    return tools.flatMap(({ name, inputSchema }) => pathsOf(inputSchema, `mcp ${name}`));
  } finally {
    await client.close();
  }
}
