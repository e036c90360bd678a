import { join } from 'node:path';
import { createWorkspace } from '@codedecay/testing';
import { readPitXml } from './pit-xml';

const workspace = createWorkspace();
const PLACE = { sourceFile: 'Fee.kt', mutatedClass: 'com.acme.Fee$Inner', lineNumber: 7 };

function mutation(fields, status = 'KILLED') {
  const elements = Object.entries(fields).map(([name, text]) => `<${name}> ${text} </${name}>`);
  return `<mutation status="${status}">${elements.join('')}</mutation>`;
}
const read = (...mutations) =>
  readPitXml(workspace.write({ report: `<mutations>${mutations.join('')}</mutations>` }).path('report'));

describe("PIT's report", () => {
  it('gives each mutant its place, its mutator and the test that killed it', async () => {
    const [survived, killed] = await readPitXml(join(import.meta.dirname, 'fixtures/maven/mutations.xml'));
    expect(survived).toStrictEqual({
      file: 'shop/Shipping.java',
      line: 12,
      status: 'survived',
      mutator: 'ConditionalsBoundary',
      description: 'changed conditional boundary',
    });
    expect(killed).toMatchObject({
      status: 'killed',
      killedBy: ['shop.ShippingTest.plain(shop.ShippingTest)'],
    });
  });

  it("names a full matrix's tests, and carries nothing over to the next mutant", async () => {
    const matrix = { ...PLACE, mutator: 'a.MutatorOfMath', killingTests: 'a|b', succeedingTests: 'c' };
    expect(await read(mutation(matrix), mutation(PLACE))).toEqual([
      {
        file: 'com/acme/Fee.kt',
        line: 7,
        status: 'killed',
        mutator: 'MutatorOfMath',
        killedBy: ['a', 'b'],
        ranBy: ['a', 'b', 'c'],
      },
      { file: 'com/acme/Fee.kt', line: 7, status: 'killed', mutator: 'unknown' },
    ]);
  });

  it.each([
    ['TIMED_OUT', 'timeout'],
    ['MEMORY_ERROR', 'timeout'],
    ['NO_COVERAGE', 'no-coverage'],
    ['NON_VIABLE', 'invalid'],
    ['RUN_ERROR', 'invalid'],
    ['EQUIVALENT', 'ignored'],
  ])('reads %s as %s', async (written, status) => {
    expect(await read(mutation(PLACE, written))).toMatchObject([{ status }]);
  });

  it('refuses a mutant that has no result', () =>
    expect(read(mutation(PLACE), mutation(PLACE, 'STARTED'))).rejects.toThrow('mutation 2 has no result'));

  it.each([
    { sourceFile: '' },
    { mutatedClass: '' },
    { lineNumber: '' },
    { lineNumber: 1.5 },
    { lineNumber: 1e9 },
  ])('refuses a mutant with %j', (fields) =>
    expect(read(mutation({ ...PLACE, ...fields }))).rejects.toThrow('lacks its file, class or line'),
  );
});
