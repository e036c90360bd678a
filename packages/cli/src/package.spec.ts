import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '@codedecay/core';

it('is published in the version that its reports state', () => {
  expect(JSON.parse(readFileSync(join(import.meta.dirname, '../package.json'), 'utf8')).version).toBe(
    VERSION,
  );
});
