import { actsOnOldTests } from './test-edits';

it.each([
  ['main_test.go', 'package shop\n\nfunc TestMain(m *testing.M) {}\n', true],
  ['main_test.go', 'package shop\n\nfunc init() {}\n', true],
  ['main_test.go', 'package shop\n\nfunc TestMainMenu(t *testing.T) {}\n', false],
  ['tests/conftest.py', '@pytest.fixture(autouse=True)\ndef clock(): pass\n', true],
  ['tests/conftest.py', '@pytest.fixture\ndef clock(): pass\n', false],
  ['tests/test_clock.py', '@pytest.fixture(autouse=True)\ndef clock(): pass\n', false],
  ['src/__mocks__/clock.js', '', true],
  ['src/clock.test.js', '', false],
])('tells whether a new %s with %j acts on the old tests', (file, text, acts) => {
  expect(actsOnOldTests(file, text)).toBe(acts);
});
