import { realpathSync } from 'node:fs';
import { Copy, startOf } from './copy';
import { takePlace } from './places';

/** Lends a copy for work that no hook guards, such as a build. Only installed packages are links to the user's own. */
export async function withWholeCopy<Result>(
  root: string,
  work: (copy: string) => Promise<Result>,
): Promise<Result> {
  const [place, original] = [await takePlace(), realpathSync(root)];
  try {
    const copy = new Copy(place.path, original, startOf(original, false));
    copy.startOver();
    return await work(copy.root);
  } finally {
    place.release();
  }
}
