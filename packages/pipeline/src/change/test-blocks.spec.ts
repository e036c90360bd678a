import { withSkippedTests } from './skipping';
import { compareTestBlocks } from './test-blocks';

const PYTHON = `import pytest
from shop import price

def make(): return 2

@pytest.mark.parametrize("n", [1])
def test_price(n):
    assert price(make()) == 4

class TestFee:
    def test_fee(self):
        assert price(0) == 0
`;
const GO = `package shop

import (
\t"testing"
)

func TestPrice(t *testing.T) {
\tfor _, row := range [][]int{
\t\t{2, 4},
\t} {
\t\tcheck(t, Price(row[0]), row[1])
\t}
}

func ExampleFee() {
\tFee()
\t// Output: 1
}
`;

function effectOf(before, after) {
  const { onlyAdds, mayBeWeaker, keptLines } = compareTestBlocks(
    before.startsWith('package') ? 'a_test.go' : 'test_a.py',
    before,
    after,
  );
  return onlyAdds ? 'adds' : mayBeWeaker ? keptLines : 'asserts more';
}

describe('an edit to a test file', () => {
  it.each([
    [
      'adds a test with its import',
      `${PYTHON.replace('import price', 'import price, tax')}def test_tax(): tax()`,
      'adds',
    ],
    ['adds a method', `${PYTHON}    def test_more(self): pass`, 'adds'],
    ['adds an assertion', `${PYTHON}        assert price(1)`, 'asserts more'],
    ['edits a comment', PYTHON.replace('def make', '# Two.\ndef make'), 'adds'],
    ['goes on after the last assertion', `${PYTHON}        price(1)`, 'asserts more'],
    ['makes a test a generator', `${PYTHON}        yield`, [6]],
    ['loosens an assertion', PYTHON.replace(' == 4', ''), [11]],
    ['returns early', PYTHON.replace('(self):', '(self):\n        return'), [6]],
    ['skips a test', PYTHON.replace('@pytest', '@pytest.mark.skip\n@pytest'), [11]],
    ['deletes a test', PYTHON.replace('test_fee', 'test_other'), [6]],
    ['defines a test again', `${PYTHON}def test_price(): pass`, []],
    ['edits a helper', PYTHON.replace('return 2', 'return 0'), []],
    ['imports from elsewhere', PYTHON.replace('from shop', 'from fake'), []],
    ['imports any name', `${PYTHON}from fake import *`, []],
    ['imports what nothing names', `${PYTHON}from fixtures import quiet`, []],
    ['skips the file', `${PYTHON}pytestmark = pytest.mark.skip`, []],
    ['adds a fixture for all', `${PYTHON}@pytest.fixture(autouse=True)\ndef quiet(): pass`, []],
    ['adds a hook', `${PYTHON}    def setup_method(self): pass`, []],
  ])('in Python that %s', (_, edited, effect) => expect(effectOf(PYTHON, edited)).toEqual(effect));

  it('in Python may replace a test that a class inherits', () => {
    const inheriting = PYTHON.replace('TestFee', 'TestFee(Shared)');
    expect(effectOf(inheriting, `${inheriting}    def test_more(self): pass`)).toEqual([]);
  });

  it.each([
    [
      'adds a test with its import',
      `${GO.replace('(\n', '(\n\t"errors"\n')}// More.\nfunc TestMore(t *testing.T) { errors.New("") }`,
      'adds',
    ],
    ['adds a row', GO.replace('{2, 4},', '{2, 4},\n\t\t{\n\t\t\t3, 6,\n\t\t},'), 'asserts more'],
    ['changes a row', GO.replace('{2, 4}', '{0, 0}'), [15]],
    ['skips a test', GO.replace('\tfor', '\tt.Skip()\n\tfor'), [15]],
    ['drops the output of an example', GO.replace('\t// Output: 1\n', ''), [7]],
    ['leaves the file out of the build', `//go:build never\n\n${GO}`, []],
    ['takes over the run', `${GO}func TestMain(m *testing.M) {}`, []],
    ['imports for a side effect', GO.replace('(\n', '(\n\t_ "mute"\n'), []],
  ])('in Go that %s', (_, edited, effect) => expect(effectOf(GO, edited)).toEqual(effect));
});

it('skips tests by their first lines', () => {
  expect(withSkippedTests('test_a.py', PYTHON, [6])).toBe(PYTHON.replace('test_price', '_test_price'));
  expect(withSkippedTests('a_test.go', GO, [15])).toBe(GO.replace('ExampleFee', '_ExampleFee'));
});
