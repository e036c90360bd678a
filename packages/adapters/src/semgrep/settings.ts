import { text, texts } from '@codedecay/core';
import * as z from 'zod';
import { isRemote } from './rules';

const CONFIG_FLAG = /^(--config($|[= ])|-[cf])/;

export const settings = {
  config: z
    .union([text, z.array(text).min(1)], { error: 'expected a path or a list of paths' })
    .refine(
      (config) => ![config].flat().some(isRemote),
      'expected a local file or folder of rules; rules from the network need a command of your own',
    )
    .describe('The local files or folders that hold the rules.'),
  // Rules that came through args would be outside the cache key, and could be remote.
  args: texts
    .refine(
      (args) => !args.some((arg) => CONFIG_FLAG.test(arg)),
      'expected no --config; list rules under config',
    )
    .describe('Added to the default command, one argument each.'),
};
