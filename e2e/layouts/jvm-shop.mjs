// The sources and the further steps that the Maven and the Gradle example share.
import assert from 'node:assert/strict';

const TAX = 'tax/src/main/java/shop/Tax.java';
const TILL = 'till/src/main/java/shop/Till.java';
const TILL_TEST = 'till/src/test/java/shop/TillTest.java';
const ROUND = 'till/src/main/kotlin/Round.kt';
const ROUND_TEST = 'till/src/test/kotlin/Checks.kt';

const java = (head, ...methods) =>
  `package shop;\n\n${head} {\n${methods.map(([signature, body]) => `  ${signature} {\n    ${body}\n  }\n`).join('\n')}}\n`;

/** `tax` has no tests: only those of `till` run it. The builds exclude `Legacy` from coverage. */
export const shop = {
  files: {
    [TAX]: java('public class Tax', ['public static int vat(int net)', 'return net / 5;']),
    'tax/src/main/java/shop/Legacy.java': java('class Legacy', ['int rate()', 'return 16;']),
    'tax/src/main/java/shop/Rates.java':
      'package shop;\n\npublic interface Rates {\n  int ZERO = 0;\n\n  int rate();\n}\n',
    [TILL]: java('class Till', ['static int total(int net)', 'return net + Tax.vat(net);']),
    [TILL_TEST]: java('class TillTest', [
      '@org.junit.jupiter.api.Test\n  void adds()',
      'org.junit.jupiter.api.Assertions.assertEquals(12, Till.total(10));',
    ]),
  },
  edit: { file: TAX, from: 'net / 5', to: 'net * 2 / 10' },
  plant: {
    file: TAX,
    text: '\nclass Levy {\n  int levy(int net) {\n    return net / 20;\n  }\n}\n',
    line: 'net / 20',
  },
};

/** Kotlin outside its package's folders, with a test class that its file is not named after. */
export const kotlinFiles = {
  [ROUND]: 'package shop.cash\n\nfun round(cents: Int): Int {\n  return cents / 5 * 5\n}\n',
  [ROUND_TEST]:
    'package shop.cash\n\nclass RoundTest {\n  @org.junit.jupiter.api.Test\n  fun rounds() = org.junit.jupiter.api.Assertions.assertEquals(10, round(12))\n}\n',
};

export async function tryShop(repository) {
  const testsOf = ({ report }) =>
    report.toolAdapters.flatMap(({ kind, tests = [] }) => (kind === 'coverage' ? tests : []));
  const linesOf = ({ report }, file) => report.change.files.find((changed) => changed.file === file);
  const hasKotlin = repository.has(ROUND);

  if (hasKotlin) repository.edit(ROUND, 'cents / 5 * 5', 'cents - cents % 5');
  const quiet = await repository
    .edit('tax/src/main/java/shop/Legacy.java', '16', '19')
    .edit('tax/src/main/java/shop/Rates.java', 'int rate();', 'int rate();\n\n  int rate(String country);')
    .gate();
  assert.equal(quiet.exitCode, 0, quiet.output);
  assert.ok(!quiet.report.change.files.some(({ uncovered = [] }) => uncovered.length > 0), quiet.output);
  if (hasKotlin) assert.deepEqual(linesOf(quiet, ROUND).executed, [4]);
  assert.equal(repository.git('status', '--porcelain').includes('??'), false);

  const failed = await repository.reset().edit(TAX, 'net / 5', 'net / 2').gate();
  assert.equal(failed.exitCode, 1, failed.output);
  assert.deepEqual(
    testsOf(failed)
      .map(({ file, status }) => [file, status])
      .sort(),
    [[TILL_TEST, 'failed'], ...(hasKotlin ? [[ROUND_TEST, 'passed']] : [])],
  );

  const broken = await repository.reset().edit(TILL_TEST, 'Till.total', 'Till.sum').gate();
  assert.notEqual(broken.exitCode, 0, broken.output);
  assert.match(broken.output, /does not compile: cannot find symbol/);

  // The deleted test's class, report and execution data are all still in the build's folder.
  await repository.reset().edit(TILL, 'net + Tax.vat(net)', 'Tax.vat(net) + net').gate();
  repository.git('rm', '--quiet', TILL_TEST);
  const deleted = await repository.gate();
  assert.equal(deleted.exitCode, 1, deleted.output);
  assert.deepEqual(linesOf(deleted, TILL).uncovered, [5], deleted.output);
}
