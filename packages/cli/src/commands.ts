export { lock, mcp, verify } from './commands/behaviour';
export { accept, addTests, recheck } from './commands/gaps';
export { config, doctor, redteam } from './commands/inspect';
export { ciWorkflow, init } from './commands/set-up';
export { audit, execute, rehearse, report, task } from './commands/run';
export { lsp, watch } from './commands/watch';
