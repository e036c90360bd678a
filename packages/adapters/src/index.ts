export * from './adapter';
export { agentProcess, type AgentPlan } from './agent-process';
export { commands, nameCommands, nameProbes, probes } from './commands';
export { custom } from './custom';
export { adapters } from './registry';
export { findReports } from './find-reports';
export { frameworksOf } from './frameworks';
export { ARID_RULES } from './stryker/arid';
