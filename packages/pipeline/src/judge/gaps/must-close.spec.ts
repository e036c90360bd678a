import { createWorkspace } from '@codedecay/testing';

const SHOP = `export function shipping(total) {
  if (total >= 5000) return 0;
  return 490;
}
export function rebate(n) {
  return n > 3 && n < 9 ? n * 2 : n;
}
export function unused(n) {
  return n / 2;
}
`;

it('does not count a line that has run in part towards the coverage that is missing', async () => {
  const report = await createWorkspace({ 'package.json': { scripts: { test: 'vitest run --globals' } } })
    .withTools()
    .configure({ toolAdapters: { coverage: { minPercent: 80 }, stryker: { minScore: 80 } } })
    .commit()
    .write({
      'shop.js': SHOP,
      'shop.test.js':
        "import { rebate, shipping } from './shop';\ntest('runs', () => {\n  expect([9000, 1].map(shipping)).toEqual([0, 490]);\n  expect(rebate(5)).toBeDefined();\n});\n",
    })
    .execute({ base: 'main' });

  // Mutation needs the gap in `rebate`, and coverage the one in `unused`.
  expect([report.gaps.length, report.mustClose]).toEqual([3, 2]);
});
