export * from './adapter';
export { agentProcess, type AgentPlan } from './agent-process';
export { commands, nameCommands, nameProbes, probes } from './commands';
export { custom } from './custom';
export { readJunit, toTestResults } from './formats/junit';
export { adapters } from './registry';
export * from './suites';
export { applyEdits, attempt, Budget, testKeyOf } from './trials';
