import { CHECKS_TYPES } from './idle-tests';

it.each([
  ['expectTypeOf(fee(1)).toBeNumber();', true],
  ['// @ts-expect-error\nfee("1");', true],
  ['type verify = Expect<Equal<Expected, Actual>>', true],
  ['type cases = [\n  AssertTrue<Has<Fee, number>>,\n];', true],
  ['type Order = Partial<Cart>;\nfee(1);', false],
])('takes %j for a test of types, which is never idle: %s', (text, checksTypes) => {
  expect(CHECKS_TYPES.test(text)).toBe(checksTypes);
});
