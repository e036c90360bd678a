/** Everything that `execute` would run, none of which has run. */
export interface RedteamReport {
  tool: 'CodeDecay';
  version: string;
  generatedAt: string;
  mode: 'deterministic';
  summary: { configuredChecks: number; toolAdapterPlans: number; blocked: number };
  configuredChecks: (PlannedCommand & { kind: 'test' | 'build' | 'start' | 'probe' })[];
  toolAdapterPlans: (PlannedCommand & { kind: string; capabilities: string[]; requiresApproval: boolean })[];
  safety: {
    commandsExecuted: false;
    llmCalled: false;
    telemetrySent: false;
    cloudDependency: false;
    allowCommands: boolean;
  };
}

export interface PlannedCommand {
  name: string;
  project: string;
  command: string;
  /** The folder that it runs in, relative to the workspace. */
  cwd: string;
  timeoutMs: number;
  /** Targets that run before it. */
  dependsOn: string[];
  /** Always false: listing runs nothing. */
  willRun: false;
  /** Whether the command policy would refuse it. */
  blocked: boolean;
  blockedReason?: string;
}
