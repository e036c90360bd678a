import type { Adapter } from './adapter';
import { agentProcess } from './agent-process';
import { coverage } from './coverage';
import { osv } from './osv';
import { pact } from './pact';
import { pit } from './pit';
import { playwright } from './playwright';
import { schemathesis } from './schemathesis';
import { scorecard } from './scorecard';
import { semgrep } from './semgrep';
import { stryker } from './stryker';
import { undo } from './undo';
import { mutation } from './mutation';

/** Every tool under `toolAdapters`, in the order in which one project's checks run. */
export const adapters: Adapter[] = [
  playwright,
  undo,
  stryker,
  mutation,
  pit,
  schemathesis,
  pact,
  semgrep,
  osv,
  scorecard,
  coverage,
  agentProcess,
];
