import { label } from './label.js';

it('shouts', () => {
  expect(label(' Oslo ')).toBe('OSLO');
});
