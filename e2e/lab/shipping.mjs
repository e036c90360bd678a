// The change that most scenarios make.
import { traceLine } from './sandbox.mjs';

export const SHIPPING = `// Shipping is free from 50 euros.
export function shipping(total) {
  if (total >= 5000) {
    return 0;
  }
  return total * 0.1;
}
`;

export const TESTS = {
  paid: "it('charges a tenth', () => {\n  expect(shipping(1200)).toBe(120);\n});\n",
  free: "it('is free from 50 euros', () => {\n  expect(shipping(5000)).toBe(0);\n});\n",
};

export const COVERAGE_ONLY = { toolAdapters: { coverage: { failOn: 'uncovered' } } };

/** The paths and texts of the shipping code and its tests in one project. */
export function shippingIn({ name, root }, extension) {
  const [source, spec] = [`${root}/src/shipping.${extension}`, `${root}/src/shipping.spec.${extension}`];
  const header = `${traceLine(name)}\nimport { shipping } from './shipping${extension === 'js' ? '.js' : ''}';\n`;
  const code = extension === 'ts' ? SHIPPING.replace('(total)', '(total: number)') : SHIPPING;
  return {
    source,
    spec,
    files: (...tests) => ({ [source]: code, [spec]: [header, ...tests].join('\n') }),
  };
}
