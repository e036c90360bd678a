export default {
  testRunner: 'vitest',
  vitest: { configFile: '../../vitest.stryker.mjs' },
  // scanner-run.ts starts tools, and reads no format.
  mutate: ['src/formats/*.ts', '!src/formats/scanner-run.ts'],
  // Most of the strings are the wording of messages.
  ignoreStatic: true,
  mutator: { excludedMutations: ['StringLiteral'] },
};
