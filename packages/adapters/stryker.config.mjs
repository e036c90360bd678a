export default {
  testRunner: 'vitest',
  vitest: { configFile: '../../vitest.stryker.mjs' },
  mutate: ['src/formats/*.ts'],
  // Most of the strings are the wording of messages.
  ignoreStatic: true,
  mutator: { excludedMutations: ['StringLiteral'] },
};
