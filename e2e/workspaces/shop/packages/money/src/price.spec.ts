import { withTax } from './price';

it('adds a fifth', () => {
  expect(withTax(100)).toBe(120);
});
