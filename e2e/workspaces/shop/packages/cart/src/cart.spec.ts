import { total } from './cart';

it('sums the items, with tax', () => {
  expect(total([{ price: 250, quantity: 2 }])).toBe(600);
});
