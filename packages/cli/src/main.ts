import { parseArgs } from 'node:util';
import { formatJson, isFailure, messageOf } from '@codedecay/core';
import { execute } from '@codedecay/runners';

const { values } = parseArgs({
  allowPositionals: true,
  options: { cwd: { type: 'string' }, base: { type: 'string' }, format: { type: 'string' } },
});
execute(values).then(
  (report) => {
    process.stdout.write(formatJson(report));
    process.exitCode = isFailure(report.summary.status) ? 1 : 0;
  },
  (error) => {
    console.error(messageOf(error));
    process.exitCode = 2;
  },
);
