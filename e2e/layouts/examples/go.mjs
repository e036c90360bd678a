// A go.work of two modules. One has no tests of its own, and a file for another platform.
import assert from 'node:assert/strict';

const TEST = 'till/total_test.go';
const testFile = (name, body) =>
  `package till\n\nimport "testing"\n\nfunc ${name}(t *testing.T) {\n\t${body}\n}\n`;
const failingOf = ({ report }) =>
  report.findings
    .filter(({ failing, check }) => failing && check === 'coverage')
    .map(({ rule, file }) => `${rule} ${file}`);

export default {
  programs: ['go'],
  files: {
    'go.work': 'go 1.21\n\nuse (\n\t./tax\n\t./till\n)\n',
    'tax/go.mod': 'module example.com/tax\n\ngo 1.21\n',
    'tax/tax.go': 'package tax\n\nfunc Vat(net int) int {\n\treturn net / 5\n}\n',
    'tax/tax_plan9.go': 'package tax\n\nfunc region() string {\n\treturn "outer space"\n}\n',
    'tax/unused/unused.go': 'package unused\n\nfunc One() int {\n\treturn 1\n}\n',
    'till/go.mod': 'module example.com/till\n\ngo 1.21\n',
    'till/total.go':
      'package till\n\nimport "example.com/tax"\n\nfunc Total(net int) int {\n\treturn net + tax.Vat(net)\n}\n\nfunc Refund(net int) int {\n\treturn -net\n}\n',
    [TEST]: testFile('TestTotal', 'if Total(10) != 12 {\n\t\tt.Fatal("wrong total")\n\t}'),
    'till/refund_test.go': testFile('TestRefund', 'if Refund(1) != -1 {\n\t\tt.Fail()\n\t}'),
  },
  // Only the tests of the other module run this line.
  edit: { file: 'tax/tax.go', from: 'net / 5', to: 'net * 2 / 10' },
  plant: { file: 'tax/unused/unused.go', text: '\nfunc Two() int {\n\treturn 2\n}\n', line: 'return 2' },

  async more(repository) {
    const elsewhere = await repository.edit('tax/tax_plan9.go', 'outer', 'inner').gate();
    assert.equal(elsewhere.exitCode, 0, elsewhere.output);
    assert.deepEqual(elsewhere.report.change.files[0].unmeasured, [4]);

    const failed = await repository.reset().edit('tax/tax.go', 'net / 5', 'net / 2').gate();
    assert.deepEqual(failingOf(failed), [`failed-test ${TEST}`]);

    const unbuilt = await repository.reset().append(TEST, '\nvar _ = missing\n').gate();
    assert.ok(failingOf(unbuilt).includes(`broken-test ${TEST}`), unbuilt.output);

    const skipped = await repository
      .reset()
      .write({ [TEST]: testFile('TestTotal', 't.Skip()'), 'till/refund_test.go': 'package till\n' })
      .gate();
    assert.match(skipped.output, /go test ran no test/);
    assert.equal(skipped.exitCode, 1);

    repository.reset().git('rm', '--quiet', 'till/refund_test.go');
    const lost = await repository.gate();
    assert.match(lost.output, /till\/total\.go:\d+ +The old tests ran/);
    assert.equal(lost.exitCode, 1);
  },
};
