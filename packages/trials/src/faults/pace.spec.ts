import { Pace } from './pace';

it('tells the time left by the latest faults, once there are enough', () => {
  const pace = new Pace();
  expect(new Pace().msFor(397, 3, 1000)).toBeUndefined();
  expect(pace.msFor(100, 300, 30_000)).toBe(10_000);
  expect(pace.msFor(80, 320, 90_000)).toBe(240_000);
});
