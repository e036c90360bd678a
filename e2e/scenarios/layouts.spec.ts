import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages, layoutNames, loadLayout, reasonToSkip, tryLayout } from '../layouts/try-layout.mjs';

// One at a time: Jest cannot link modules side by side that share an import.
const layouts = [];
for (const name of layoutNames) layouts.push([name, await loadLayout(name)]);
const folder = mkdtempSync(join(process.env.LAB_FOLDER, 'layouts-'));
const SET_UP_MS = 600_000;

let packages;
beforeAll(async () => void (packages = await installPackages(folder)), SET_UP_MS);

for (const [name, layout] of layouts.filter(([, { isQuick }]) => isQuick)) {
  const reason = reasonToSkip(layout);
  if (reason) it.skip(`${name}: skipped, ${reason}`, () => {});
  else
    it(
      `init leaves a gate that works in ${name}`,
      () => tryLayout(layout, packages, join(folder, name)),
      SET_UP_MS,
    );
}
