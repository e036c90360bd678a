import type { Suite } from '@codedecay/core';
import type { HookedContext } from '../context';
import type { Overlay } from '../copy/copy';
import { shortDigest } from '../trace/inputs';

export function digestOfOverlay(overlay: Overlay): string {
  return shortDigest(
    JSON.stringify(Object.entries(overlay).map(([file, content]) => [file, content && shortDigest(content)])),
  );
}

/** A warm runner serves all who would start it in the same way, on the same files. */
export function warmKey({ check }: HookedContext, suite: Suite, overlay: Overlay = {}): string {
  return JSON.stringify([suite, check.suiteArgs, digestOfOverlay(overlay)]);
}
