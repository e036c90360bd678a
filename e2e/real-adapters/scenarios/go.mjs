import assert from 'node:assert/strict';

const ROOT = 'packages/parcels';
const SOURCE = `${ROOT}/rates/rates.go`;
const TEST = `${ROOT}/rates/rates_test.go`;

const source = (rule) => `package rates

func Fee(weight int) int {
${rule}\treturn 5 + weight
}
`;
const test = (fees) => `package rates

import "testing"

func TestFee(t *testing.T) {
\tfor weight, want := range map[int]int{${fees}} {
\t\tif got := Fee(weight); got != want {
\t\t\tt.Errorf("Fee(%d) = %d, want %d", weight, got, want)
\t\t}
\t}
}
`;

export default {
  name: 'go',
  programs: ['go'],
  base: {
    [`${ROOT}/project.json`]: { name: 'parcels' },
    [`${ROOT}/.gitignore`]: 'coverage.out\n',
    [`${ROOT}/go.mod`]: 'module example.test/parcels\n\ngo 1.21\n',
    [SOURCE]: source(''),
    [TEST]: test('2: 7'),
  },
  weak: { [SOURCE]: source('\tif weight > 100 {\n\t\treturn 105\n\t}\n') },
  strong: { [TEST]: test('2: 7, 200: 105') },
  config: {
    projects: {
      parcels: {
        toolAdapters: {
          coverage: {
            command: 'go test -coverpkg=./... -coverprofile=coverage.out ./...',
            reportPaths: ['coverage.out'],
            failOn: 'uncovered',
          },
        },
      },
    },
  },
  kinds: ['coverage'],

  assertWeak(report) {
    const { executed, uncovered } = report.change.files.find(({ file }) => file === SOURCE);
    assert.deepEqual({ executed, uncovered }, { executed: [4], uncovered: [5] });
  },
};
