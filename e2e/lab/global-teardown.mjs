import { rmSync } from 'node:fs';
import { leftoversIn } from './leftovers.mjs';

export default async function tearDown() {
  const leftovers = await leftoversIn(process.env.LAB_FOLDER);
  rmSync(process.env.LAB_FOLDER, { recursive: true, force: true, maxRetries: 5 });
  if (leftovers.length === 0) return;
  // After a throw, Jest would write no results.
  console.error(`These processes outlived the scenarios:\n${leftovers.join('\n')}`);
  process.exitCode = 1;
}
