import * as z from 'zod';
import { positiveInteger, section, text, textList, texts } from './fields';

const REPORT_FORMATS = [
  'json',
  'markdown',
  'html',
  'sarif',
  'junit',
  'lcov',
  'gitlab',
  'cobertura',
  'mutation',
] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const CAPABILITIES = [
  'model.call',
  'command.execute',
  'fs.read',
  'fs.write',
  'network',
  'secret.env',
  'package.install',
  'process.start',
  'browser',
  'database',
  'repo.access',
  'git.mutate',
  'artifact.persist',
] as const;

/** Sections for features of CodeDecay 0.4 that this product does not have. They load, and do nothing. */
const IGNORED_SECTIONS = [
  'llm',
  'memoryProviders',
  'productTesting',
  'apiContracts',
  'plugins',
  'designContract',
];

export const percent = z.number().min(0).max(100);
export const slack = z.int().min(0);
export const failOnSeverity = z.enum(['low', 'medium', 'high']).describe('The lowest severity that fails.');

const checkKeys = {
  timeoutMs: positiveInteger.describe('The time limit for each command.'),
  dependsOn: texts.describe('Targets that run first.'),
  inputs: texts.describe('More files that the check reads, as globs.'),
  outputs: texts.describe('Files that the check writes, to restore from the cache.'),
  env: texts.describe('Names of the variables that belong in the cache key.'),
  cache: z.boolean().describe('Whether the task runner may cache the result.'),
  advisory: z.boolean().describe('Show findings as warnings. Breakage still fails.'),
};

const adapterKeys = {
  enabled: z.boolean(),
  command: text.describe('Replaces the default command.'),
  args: texts.describe('Added to the default command, one argument each.'),
  ...checkKeys,
};

const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().shape;

const commands = section(optional({ test: texts, build: texts, start: texts, ...checkKeys }));
const probes = z.array(section({ name: text, command: text, ...optional(checkKeys) }));

const safety = section({
  allowCommands: z.boolean().default(false).describe('Nothing runs until this is true.'),
  commandTimeoutMs: positiveInteger.optional().describe('The time limit for checks that set none.'),
  capabilityPolicy: section({
    version: z.literal(1).default(1),
    sandbox: z.enum(['off', 'best-effort', 'required']).default('best-effort'),
    allow: z
      .array(
        section({
          capability: z.enum(CAPABILITIES),
          ...optional({ paths: textList, commands: textList, secrets: textList, hosts: textList }),
        }),
      )
      .default([]),
  }).prefault({}),
});

const gate = section({
  scope: z.enum(['changed', 'all']).default('changed').describe('Judge the changed lines, or everything.'),
  exclude: texts.default([]).describe('Files to leave out, beside tests, docs, config and declarations.'),
  credit: z
    .enum(['own', 'any'])
    .default('any')
    .describe("With own, only a project's own tests count for it."),
  unmeasured: z
    .enum(['warn', 'fail'])
    .optional()
    .describe('For changed source that no suite measures. By default fail where coverage is on, else warn.'),
  undecided: z
    .enum(['fail', 'warn'])
    .default('fail')
    .describe('For faults with no result that could miss a threshold.'),
  lost: z.enum(['fail', 'warn', 'off']).default('fail').describe('For lines that only the old tests proved.'),
  loosened: z
    .enum(['warn', 'fail'])
    .default('warn')
    .describe("For a change that loosens the gate or accepts a gap. The base's value holds."),
});

const report = section({
  formats: z.array(z.enum(REPORT_FORMATS)).default(['json', 'markdown', 'html']),
  keepRuns: positiveInteger.default(50).describe('How many run folders to keep.'),
});

const lock = section({
  minCoverage: percent.default(90).describe("The share of a lock's scope that tests must run."),
  minScore: percent.optional().describe('The mutation score that a lock requires.'),
  rounds: z.int().min(0).max(10).default(3).describe('How often the agent may add tests for one lock.'),
  unproven: z
    .enum(['warn', 'block'])
    .default('block')
    .describe('For an edit to a line that no locked test runs.'),
});

/** The keys that tools bring. Core knows none of them. */
export interface ToolSettings {
  builtIn: Record<string, z.ZodRawShape>;
  custom: z.ZodRawShape;
  /** Names that a custom adapter may not take. */
  reserved: string[];
}

export function createConfigSchema(tools: ToolSettings) {
  const entry = (shape: z.ZodRawShape) =>
    z
      .union([z.boolean(), section(optional({ ...adapterKeys, ...shape }))], {
        error: 'expected true, false or a mapping of settings',
      })
      .transform((value): AdapterSettings => (typeof value === 'boolean' ? { enabled: value } : value));
  const customName = z
    .string()
    .regex(/^[A-Za-z][\w-]*$/, 'expected a name of letters, digits, "-" and "_"')
    .refine((name) => !tools.reserved.includes(name), 'expected a name that is not built in');
  const builtIn = Object.entries(tools.builtIn).map(
    ([key, shape]) => [key, entry(shape).optional()] as const,
  );
  const checks = {
    commands: commands.optional(),
    probes: probes.optional(),
    toolAdapters: section(Object.fromEntries(builtIn)).optional(),
    customAdapters: z.record(customName, entry(tools.custom)).optional(),
  };
  return section({
    ...(Object.fromEntries(
      ['$schema', ...IGNORED_SECTIONS].map((key) => [key, z.unknown().optional()]),
    ) as object),
    version: z.literal(1).default(1),
    ...checks,
    projects: z.record(text, section(checks)).default({}).describe('By name, name glob or tag:NAME.'),
    gate: gate.prefault({}),
    report: report.prefault({}),
    lock: lock.prefault({}),
    safety: safety.prefault({}),
  }).transform((config) => {
    // With no coverage check, all source is unmeasured, and no test could mend that.
    const hasCoverage = [config, ...Object.values(config.projects)].some(
      ({ toolAdapters }) => toolAdapters?.['coverage'] && toolAdapters['coverage'].enabled !== false,
    );
    const unmeasured = config.gate.unmeasured ?? (hasCoverage ? 'fail' : 'warn');
    return { ...config, gate: { ...config.gate, unmeasured } };
  });
}

export type ConfigSchema = ReturnType<typeof createConfigSchema>;
export type Config = z.output<ConfigSchema>;
export type CheckSections = Config['projects'][string];
export type Safety = z.output<typeof safety>;
export type GateSettings = Config['gate'];
export type CheckSettings = Partial<z.output<z.ZodObject<typeof checkKeys>>>;
export type AdapterSettings = Partial<z.output<z.ZodObject<typeof adapterKeys>>>;
