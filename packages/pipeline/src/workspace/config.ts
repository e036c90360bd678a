import { adapters, custom } from '@codedecay/adapters';
import { createConfigSchema, lazy } from '@codedecay/core';
import * as z from 'zod';

/** Words that name our own targets, and so cannot name a custom adapter's. */
const OWN_NAMES = [
  'commands',
  'probes',
  'replay',
  'plan',
  'collect',
  'execute',
  'report',
  'agent',
  'transit',
  'gate',
];

export function configKeyOf(adapter: { kind: string; configKey?: string }): string {
  return adapter.configKey ?? adapter.kind;
}

export const configSchema = lazy(() =>
  createConfigSchema({
    builtIn: Object.fromEntries(adapters.map((adapter) => [configKeyOf(adapter), adapter.settings])),
    custom: custom.settings,
    reserved: [...OWN_NAMES, ...adapters.flatMap((adapter) => [adapter.kind, configKeyOf(adapter)])],
  }),
);

/** The same schema for editors, which see a config as it is written. */
export function configJsonSchema(): object {
  return {
    title: 'CodeDecay config',
    ...z.toJSONSchema(configSchema(), { io: 'input', target: 'draft-7', reused: 'ref' }),
  };
}
