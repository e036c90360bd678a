import { jest } from '@jest/globals';
import { Budget } from './budget';

it('passes once while a check has lanes, however many, and not while it waits for one', async () => {
  jest.useFakeTimers();
  const budget = new Budget(1000);
  const work = (ms) => budget.charge(() => new Promise((resolve) => setTimeout(resolve, ms)));
  budget.noteResult();

  void [work(600), work(700)];
  await jest.advanceTimersByTimeAsync(5000);
  void work(900);
  await jest.advanceTimersByTimeAsync(290);
  expect(budget.isOver).toBe(false);
  await jest.advanceTimersByTimeAsync(20);
  expect(budget.isOver).toBe(true);
  jest.useRealTimers();
});
