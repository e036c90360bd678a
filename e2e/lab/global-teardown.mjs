import { rmSync } from 'node:fs';
import { leftoversIn } from './leftovers.mjs';

export default async function tearDown() {
  const leftovers = await leftoversIn(process.env.LAB_FOLDER);
  rmSync(process.env.LAB_FOLDER, { recursive: true, force: true, maxRetries: 5 });
  if (leftovers.length > 0)
    throw new Error(`These processes outlived the scenarios: ${leftovers.join(', ')}.`);
}
