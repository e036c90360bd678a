import { once } from 'node:events';
import { mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';

const UNSHARE = ['--user', '--map-root-user', '--mount'];

/** Mounting needs no privilege inside a user namespace, but not every system allows one. */
export const CAN_MOUNT = !execaSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'disk', '/tmp'], {
  reject: false,
}).failed;

/** Puts some folders on one small disk in memory, which only the commands that `enter` it can see. */
export async function mountSmallDisk(sandbox, folders) {
  const disk = join(sandbox.folder, 'disk');
  for (const folder of [disk, ...folders]) mkdirSync(folder, { recursive: true });
  const script = `mount -t tmpfs -o size=64m disk "$0"
    for folder; do mount --bind "$(mktemp -d -p "$0")" "$folder"; done
    echo mounted; read _`;
  const holder = execa('unshare', [...UNSHARE, 'sh', '-ec', script, disk, ...folders], { reject: false });
  await once(holder.stdout, 'data');

  const inside = (path) => `/proc/${holder.pid}/root${path}`;
  const filler = inside(join(disk, 'filler'));
  return {
    inside,
    enter: (command) =>
      `nsenter --target ${holder.pid} --user --mount --preserve-credentials env -C ${sandbox.root} ${command}`,
    /** Fills the disk until only so much is free, or with no argument empties it again. */
    leaveFree(bytes = Infinity) {
      rmSync(filler, { force: true });
      const { bavail, bsize } = statfsSync(inside(disk));
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - bytes)));
    },
    async unmount() {
      holder.stdin.end();
      await holder;
    },
  };
}
