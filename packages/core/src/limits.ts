const MIB = 1024 * 1024;

/** Every bound on input, each far above real use. docs/guarantees.md lists them. */
export const LIMITS = {
  configBytes: MIB,
  yamlAliases: 1000,
  reportBytes: 400 * MIB,
  nesting: 200,
  lineNumber: 1_000_000,
  reportLines: 100_000_000,
  reportLineCharacters: MIB,
  outputCharacters: 65_536,
  messageCharacters: 4000,
  sourceLineCharacters: 400,
} as const;

/** Whether parsed JSON or YAML goes past the limit, beyond which walking it could overflow the stack. */
export function nestsTooDeep(value: unknown, levels: number = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsTooDeep(inner, levels - 1));
}
