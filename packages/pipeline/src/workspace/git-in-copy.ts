import { git } from '@codedecay/core';

const NEUTRAL = [
  'user.name=CodeDecay',
  'user.email=codedecay@localhost',
  'commit.gpgSign=false',
  'core.hooksPath=/dev/null',
].flatMap((setting) => ['-c', setting]);
/** A hook of the user's repository exports these. */
const OWN_REPOSITORY = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Runs git on a copy's own repository, with none of the user's hooks or keys. */
export function gitInCopy(copy: string, args: string[]): string {
  return git(copy, [...NEUTRAL, ...args], OWN_REPOSITORY);
}
