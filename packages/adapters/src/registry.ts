import type { Adapter } from './adapter';
import { agentProcess } from './agent-process';
import { coverage } from './coverage';

/** Every tool under `toolAdapters`, in the order in which one project's checks run. */
export const adapters: Adapter[] = [coverage, agentProcess];
