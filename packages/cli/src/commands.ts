export { lock, mcp, verify } from './commands/behaviour';
export { config, doctor, init, redteam } from './commands/inspect';
export { execute, report, task } from './commands/run';
