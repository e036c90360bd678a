import { toKilometres } from './distance.js';

it('divides by a thousand', () => {
  expect(toKilometres(1500)).toBe(1.5);
});
