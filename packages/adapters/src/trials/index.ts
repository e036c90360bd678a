export { attempt, testKeyOf } from './attempt';
export { Budget } from './budget';
export type { Decision } from './decide';
export { applyEdits, type Fault, type Killer } from './fault';
export { failedTests, FaultTrials } from './fault-trials';
