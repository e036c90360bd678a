import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import jsonc from 'jsonc-parser';
import { z } from 'zod';

export const E2E = join(import.meta.dirname, '..');
export const REPOSITORY = join(E2E, '..');

const version = z.string().regex(/^\d+\.\d+\.\d+(-[\w.]+)?$/, 'expected an exact version, such as 1.2.3');
const byName = (value) => z.record(z.string(), value);
const subject = z.strictObject({ name: z.string(), root: z.string() });

const workspace = z.strictObject({
  runner: z.enum(['nx', 'turbo']),
  source: z.union([
    z.strictObject({ path: z.string() }),
    z.strictObject({ git: z.string(), ref: z.string() }),
  ]),
  allowRemote: z.boolean().default(false).describe('A git source is fetched only with this.'),
  install: z.strictObject({ scripts: z.boolean() }).default({ scripts: false }),
  capabilities: z.array(z.enum(['jest', 'vitest', 'stryker', 'prerequisites', 'untested-package'])),
  expectedTargets: byName(z.array(z.string())).default({}),
  subjects: z
    .strictObject({
      extension: z.enum(['js', 'ts']),
      rootConfig: z.string(),
      jest: subject,
      dependent: subject,
      vitest: subject,
      untested: subject,
    })
    .partial()
    .default({})
    .describe('The projects that scenarios change: one on Jest, one that depends on it, and so on.'),
});

const manifestSchema = z.strictObject({
  $schema: z.string().optional(),
  runners: z.strictObject({ nx: byName(version), turbo: byName(version) }),
  packageManagers: byName(version.nullable()).describe('null is the one that comes with Node.'),
  toolchains: byName(z.strictObject({ conda: z.string().optional(), packages: byName(version) })),
  tools: byName(version),
  neighbours: byName(
    z.union([
      z.strictObject({ plugin: z.string(), package: z.string() }),
      z.strictObject({ file: z.string() }),
    ]),
  ),
  workspaces: byName(workspace),
  profiles: byName(byName(workspace)).default({}),
  combinations: byName(
    z.strictObject({
      runners: z.strictObject({ nx: z.string(), turbo: z.string() }).partial(),
      packageManager: z.string().optional().describe('By default, the first.'),
      toolchain: z.string().optional().describe('By default, the first.'),
      daemon: z.boolean().default(false),
      neighbours: z.array(z.string()).default(['ours']).describe('The plugins of nx.json, in order.'),
      scenarios: z.array(z.string()).optional().describe('By default, all.'),
      onlyIn: byName(z.string()).default({}).describe('For a slow scenario, the one workspace that runs it.'),
    }),
  ),
});

export function loadManifest(file = join(E2E, 'lab.config.json')) {
  const text = readFileSync(file, 'utf8');
  const lineAt = (offset = 0) => text.slice(0, offset).split('\n').length;
  const errors = [];
  const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true });
  if (errors.length > 0)
    throw new Error(`${file}:${lineAt(errors[0].offset)}: ${jsonc.printParseErrorCode(errors[0].error)}.`);

  const parsed = manifestSchema.safeParse(JSON.parse(JSON.stringify(jsonc.getNodeValue(tree))));
  if (parsed.success) return parsed.data;
  const describe = ({ path, message }) =>
    `${file}:${lineAt(jsonc.findNodeAtLocation(tree, path)?.offset)}: ${path.join('.')}: ${message}.`;
  throw new Error(parsed.error.issues.map(describe).join('\n'));
}

export function labJsonSchema() {
  return z.toJSONSchema(manifestSchema, { io: 'input', target: 'draft-7', reused: 'ref' });
}
