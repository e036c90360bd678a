import { once } from 'node:events';
import { VERSION } from '@codedecay/core';
import { createJobs } from '@codedecay/lock';
import { findWorkspaceRoot } from '@codedecay/pipeline';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { registerCheckTools } from './check-tools';
import { registerGapTools } from './gap-tools';
import { INSTRUCTIONS } from './instructions';
import { registerLockTools } from './lock-tools';

/** Serves one checkout over stdio until the client hangs up or `signal` aborts, and then ends its jobs. */
export async function serve(repository: string, signal: AbortSignal): Promise<void> {
  const root = findWorkspaceRoot(repository);
  const jobs = createJobs(root);
  const stopped = new AbortController();
  const connection = serveStdio(() => {
    const server = new McpServer({ name: 'codedecay', version: VERSION }, { instructions: INSTRUCTIONS });
    registerLockTools(server, jobs);
    registerGapTools(server, jobs);
    registerCheckTools(server, root, stopped.signal);
    return server;
  });

  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'close'), once(signal, 'abort')]);
  stopped.abort();
  await jobs.close();
  await connection.close();
}
