import { length } from './route.js';

it('adds the legs', () => {
  expect(length([500, 1500])).toBe(2);
});
