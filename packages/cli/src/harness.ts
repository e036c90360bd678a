import { parseConfig, UsageError, type AdapterEntry } from '@codedecay/core';
import { configSchema, openFolder, planChecks, Run } from '@codedecay/pipeline';

/** The keys are those of the adapter's entry in the config. Paths are relative to `cwd`. */
export interface HarnessOptions {
  /** Nothing runs unless this is true. */
  allowCommands?: boolean;
  command?: string;
  args?: string[];
  timeoutMs?: number;
  advisory?: boolean;
}

/** One adapter on one folder, with no config file, no task runner and no diff: everything is in scope. */
export interface Harness {
  kind: string;
  run(options?: { cwd?: string; signal?: AbortSignal }): Promise<AdapterEntry>;
}

export function createCoverageHarness(
  options: HarnessOptions & {
    reportPaths?: string | string[];
    failOn?: 'none' | 'uncovered';
    minPercent?: number;
  } = {},
): Harness {
  return createHarness('coverage', options);
}

export function createStrykerHarness(
  options: HarnessOptions & { reportPath?: string; minScore?: number } = {},
): Harness {
  return createHarness('stryker', options);
}

export function createSemgrepHarness(
  options: HarnessOptions & {
    config?: string;
    reportPath?: string;
    failOnSeverity?: 'low' | 'medium' | 'high';
  } = {},
): Harness {
  return createHarness('semgrep', options);
}

export function createPlaywrightHarness(options: HarnessOptions = {}): Harness {
  return createHarness('playwright', options);
}

export function createSchemathesisHarness(
  options: HarnessOptions & { schema?: string; baseUrl?: string } = {},
): Harness {
  return createHarness('schemathesis', options);
}

export function createPactHarness(options: HarnessOptions = {}): Harness {
  return createHarness('pact', options);
}

function createHarness(kind: string, { allowCommands = false, ...settings }: HarnessOptions): Harness {
  const loaded = parseConfig(
    JSON.stringify({ toolAdapters: { [kind]: settings }, safety: { allowCommands } }),
    'options',
    configSchema(),
  );
  const [warning] = loaded.warnings;
  if (warning)
    throw new UsageError(`Unknown key ${warning.key}. The nearest known key is "${warning.nearest}".`);

  return {
    kind,
    async run({ cwd = process.cwd(), signal } = {}) {
      const folder = openFolder(cwd);
      const workspace = { ...loaded, root: folder.workspaceRoot, folder, projects: [] };
      const [check] = planChecks(workspace);
      const report = check && (await Run.aside(workspace, check, { signal })).judgeAll().report;
      const [entry] = report?.toolAdapters ?? [];
      if (!entry) throw new UsageError(`The ${kind} harness is disabled by its options.`);
      return entry;
    },
  };
}
