import { agent } from './executors/agent';
import { collect } from './executors/collect';
import { gate } from './executors/gate';
import { plan } from './executors/plan';
import { report } from './executors/report';

export const { single: planTask, batch: planBatch } = plan;
export const { single: collectTask, batch: collectBatch } = collect;
export const { single: gateTask, batch: gateBatch } = gate;
export const { single: reportTask } = report;
export const { single: agentTask } = agent;
