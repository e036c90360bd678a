#!/usr/bin/env node
import { run } from './program';

// A reader that has had enough, such as `head`, must not end the run or change its verdict.
for (const stream of [process.stdout, process.stderr]) stream.on('error', ignoreClosedPipe);

function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}

void run(process.argv).then((code) => (process.exitCode = code));
