import { formatCents } from './format';

it('shows two decimals', () => {
  expect(formatCents(1250)).toBe('12.50');
});
