import { onlyAddsTests } from './additions';

const OLD = `import { price } from './price';
describe('price', () => {
  it('doubles', () => {
    expect(price(2)).toBe(4);
  });
});
`;
const NEW_TEST = "it('is new', () => expect(1).toBe(1));\n";

describe('an edit to a test file', () => {
  it.each([
    ['adds a test', OLD + NEW_TEST],
    ['adds a test inside a suite', OLD.replace("  it('doubles'", `${NEW_TEST}  it('doubles'`)],
    [
      'adds a table of tests with its import and helper',
      `${OLD.replace('{ price }', '{ price, tax }')}function make() {}\nit.each([1])('n', () => tax(make()));`,
    ],
    [
      'only reformats',
      OLD.replaceAll("'", '"').replaceAll(';', '').replace('describe', '// Prices.\ndescribe'),
    ],
  ])('is harmless when it %s', (_, edited) => expect(onlyAddsTests('a.spec.ts', OLD, edited)).toBe(true));

  it.each([
    ['loosens an assertion', OLD.replace('toBe(4)', 'toBeDefined()')],
    ['adds an early return', OLD.replace('    expect', '    return;\n    expect')],
    ['comments a test out', OLD.replace('  it(', '/*\n  it(').replace('  });', '  });\n*/')],
    ['skips a suite', OLD.replace('describe', 'describe.skip')],
    ['adds a focused test', OLD + NEW_TEST.replace('it', 'it.only')],
    ['adds a mock', `${OLD}jest.mock('./price');`],
    ['hides a mock in a new test', `${OLD}it('x', () => { vi.mock('./price'); });`],
    ['adds a hook', `${OLD}beforeEach(() => {});`],
    ['shadows a global', `${OLD}function expect() {}`],
    ['imports another expect', `import { expect } from './quiet';\n${OLD}`],
    ['imports from elsewhere', OLD.replace('./price', './fake')],
    ['imports for a side effect', `import './mute';\n${OLD}`],
  ])('needs a replay when it %s', (_, edited) => expect(onlyAddsTests('a.spec.ts', OLD, edited)).toBe(false));
});
