export * from './adapter';
export { agentProcess, type AgentPlan } from './agent-process';
export { commands, nameCommands, nameProbes, probes, type CommandsPlan } from './commands';
export type { CoveragePlan } from './coverage/plan';
export { custom } from './custom';
export { adapters } from './registry';
export { detectTestRunner, testRunners } from './test-runners/detect';
export { hasRun, runTests } from './test-runners/run-tests';
export type { RunnerSetup } from './test-runners/test-runner';
