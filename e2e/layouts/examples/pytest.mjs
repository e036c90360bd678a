// A src layout that is not installed, no virtualenv, and coverage settings of the team's own.
import assert from 'node:assert/strict';

const TEST = 'tests/test_tax.py';
const failingOf = ({ report }) =>
  report.findings
    .filter(({ failing, check }) => failing && check === 'coverage')
    .map(({ rule, file }) => `${rule} ${file}`);

export default {
  programs: ['python3'],
  files: {
    'pyproject.toml': `[project]
name = "shop"
version = "1"

[tool.pytest.ini_options]
addopts = "-x --strict-config --cov=shop --cov-fail-under=100 --cov-report=html --junitxml=junit.xml"

[tool.coverage.run]
omit = ["*/generated.py"]

[tool.coverage.report]
fail_under = 100
exclude_also = ["raise NotImplementedError"]
`,
    'src/shop/__init__.py': '',
    'src/shop/__main__.py': 'print(6 * 7)\n',
    'src/shop/generated.py': 'def stub():\n    return 1\n',
    'src/shop/tax.py': 'def vat(net):\n    return net / 5\n\n\ndef duty(net):\n    return net / 10\n',
    [TEST]: 'from shop.tax import vat\n\n\ndef test_vat():\n    assert vat(10) == 2\n',
    'tests/test_duty.py': 'from shop.tax import duty\n\n\ndef test_duty():\n    assert duty(10) == 1\n',
    'tests/test_main.py':
      'import subprocess\nimport sys\n\n\ndef test_main():\n    assert int(subprocess.check_output([sys.executable, "-m", "shop"])) == 42\n',
  },
  // Only a child process runs this line.
  edit: { file: 'src/shop/__main__.py', from: '6 * 7', to: '7 * 6' },
  plant: { file: 'src/shop/tax.py', text: '\n\ndef levy(net):\n    return net / 20\n', line: 'net / 20' },

  async more(repository) {
    const waived = await repository
      .edit('src/shop/generated.py', 'return 1', 'return 2')
      .edit(
        'src/shop/tax.py',
        '    return net / 5',
        '    if net < 0:\n        raise NotImplementedError\n    return net / 5',
      )
      .gate();
    assert.deepEqual(failingOf(waived), [], waived.output);
    assert.equal((await repository.must('git ls-files --others --exclude-standard')).output, '');

    const failed = await repository.reset().edit('src/shop/tax.py', 'net / 5', 'net / 2').gate();
    assert.deepEqual(failingOf(failed), [`failed-test ${TEST}`]);

    const unloadable = await repository.reset().append(TEST, 'import no_such_module\n').gate();
    assert.ok(failingOf(unloadable).includes(`broken-test ${TEST}`), unloadable.output);

    const idle = await repository
      .reset()
      .edit('pyproject.toml', '-x ', '-k nothing ')
      .edit('src/shop/tax.py', 'net / 5', 'net * 0.2')
      .gate();
    assert.match(idle.output, /pytest ran no test/);
    assert.equal(idle.exitCode, 1);

    repository.reset().git('rm', '--quiet', 'tests/test_duty.py');
    const lost = await repository.gate();
    assert.match(lost.output, /src\/shop\/tax\.py:\d+ +The old tests ran/);
    assert.equal(lost.exitCode, 1);
  },
};
