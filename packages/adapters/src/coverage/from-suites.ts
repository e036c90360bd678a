import { posix } from 'node:path';
import {
  CheckFailure,
  languageOf,
  listSome,
  looksLikeUnitTest,
  WORKSPACE_PROJECT,
  type Suite,
} from '@codedecay/core';
import { combineResults, hasRun, mayHaveTests, runnerOf, type SuiteResult } from '@codedecay/suites';
import { runSuites, watchSuite } from '@codedecay/trials';
import { type CollectContext, type Collected } from '../adapter';

type Context = CollectContext<unknown>;

const NO_TEST_FILES = 'It has no test files.';

export async function fromSuites(context: Context): Promise<Collected> {
  const { check } = context;
  const files = check.testFiles?.length ? check.testFiles : undefined;
  const { bySuite, traces } = await runSuites(
    check.suites.filter((suite) => mayHaveTests(suite, context.folder, context.ownFiles)),
    check.retries ?? 0,
    (suite) => watchSuite(context, suite, { coverage: true, args: check.args, files }),
  );
  const results: SuiteResult[] = [];
  for (const [suite, result] of bySuite) {
    if (!result.failure && result.tests?.length && !result.tests.some(hasRun))
      throw ranNoTest(suite, 'every one of its tests is skipped', 'Enable one, or remove them');
    // A root config that finds no test in a project says nothing about it: other projects' tests may.
    if (!suite.cut || result.failure || result.tests?.length) results.push(result);
  }
  if (results.length === 0) return { skipped: NO_TEST_FILES, isIdle: check.project === WORKSPACE_PROJECT };

  const combined: Collected = { ...combineResults(results), traces };
  if (combined.tests?.some(({ flake }) => flake)) return { ...combined, isProvisional: true };
  if (results.some(({ tests, failure }) => failure || !tests || tests.length > 0)) return combined;
  for (const suite of check.suites) {
    const unrun = unitTestFiles(suite, context);
    if (unrun.length > 0)
      throw ranNoTest(
        suite,
        `it passed over ${listSome(unrun)}`,
        'Mend its filters or its config, or set coverage.targets',
      );
  }
  return { ...combined, skipped: NO_TEST_FILES };
}

function unitTestFiles(suite: Suite, { check, ownFiles }: Context): string[] {
  const { languages } = runnerOf(suite);
  return ownFiles().filter(
    (file) =>
      languages.includes(languageOf(file) ?? '') && looksLikeUnitTest(posix.relative(check.root, file)),
  );
}

function ranNoTest(suite: Suite, why: string, remedy: string): CheckFailure {
  return new CheckFailure(
    'no-evidence',
    `${runnerOf(suite).title} ran no test for ${suite.source}: ${why}. ${remedy}.`,
  );
}
