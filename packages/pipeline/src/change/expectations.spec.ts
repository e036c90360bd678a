import { compareExpectations } from './expectations';

const SPEC = `import { tax } from './tax';
let net = 100;
describe('tax', () => {
  it('adds', async () => {
    let order = open({ id: name || '' });
    expect(tax(net)).toBe(120);
    close(order);
  });
});
it('refuses', async () => {
  await expect(tax(-1)).rejects.toThrow();
});
`;
const after = (from, to) => {
  expect(SPEC).toContain(from);
  return compareExpectations('tax.spec.ts', SPEC, SPEC.replace(from, to));
};

it.each([
  ['let order', 'const order: Order'],
  ["name || ''", "name! ?? ''"],
  ['close(order)', 'await close(order)'],
  ["'adds'", "'adds the tax'"],
  ['close(order);', 'const total = sum(order);\n expect(total).toBe(1);\n close(order);'],
  [
    "  it('adds'",
    "  const saved = globalThis.rate;\n afterEach(() => { globalThis.rate = saved; });\n it('adds'",
  ],
  ['let net = 100;', 'let net = 100;\nconst helper = () => 1;'],
  ['let net = 100;', "let net = 100;\nserver.use(route('/rates'));"],
  ['{ tax }', '{ tax, round }'],
])('turning %j into %j changes no assertion and no input', (from, to) =>
  expect(after(from, to).mayBeWeaker).toBe(false),
);

it.each([
  ['toBe(120)', 'toBeDefined()', [10]],
  ['await expect', 'expect', [4]],
  ['    expect(tax', '    return;\n    expect(tax', [10]],
  ['    expect(tax', '    net = 0;\n    expect(tax', [10]],
  ['    expect(tax', '    const net = 0;\n    expect(tax', [10]],
  ["describe('", "describe.skip('", [10]],
  ["  it('adds'", "  beforeEach(() => { net = 0; });\n it('adds'", [10]],
  ["  it('adds'", "  beforeEach(() => jest.spyOn(rates, 'of'));\n it('adds'", [10]],
  ['net = 100', 'net = 0', []],
  ["'./tax'", "'./fake'", []],
  ['let net', 'const expect = () => ({});\nlet net', []],
  ['let net', "jest.mock('./tax');\nlet net", []],
])('turning %j into %j may weaken all but the tests on %j', (from, to, keptLines) =>
  expect(after(from, to)).toEqual({ mayBeWeaker: true, keptLines }),
);
