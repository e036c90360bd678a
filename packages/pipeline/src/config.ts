import { adapters, custom } from '@codedecay/adapters';
import { createConfigSchema, lazy } from '@codedecay/core';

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
