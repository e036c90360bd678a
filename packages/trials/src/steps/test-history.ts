import type { TestResult } from '@codedecay/core';
import { hasFailed } from '@codedecay/suites';
import { keyOfTest, type TestName } from '../faults/fault';

/** What tests have done with no fault in them. Only one that always passes then can show anything. */
export class TestHistory {
  private readonly knownAsFlaky: Set<string>;
  private readonly failed = new Map<string, TestResult>();
  private readonly passed = new Set<string>();

  constructor(inWorkspace: TestResult[]) {
    this.knownAsFlaky = new Set(inWorkspace.filter(({ status }) => status === 'flaky').map(keyOfTest));
  }

  notePassed(tests: Pick<TestResult, 'name' | 'file' | 'status'>[]): void {
    for (const test of tests) if (test.status === 'passed') this.passed.add(keyOfTest(test));
  }

  /** From a run of the suite's own command in a copy. */
  noteControl(tests: TestResult[]): void {
    this.notePassed(tests);
    for (const test of tests.filter(hasFailed)) this.failed.set(keyOfTest(test), test);
  }

  isSteady(test: TestName): boolean {
    return !this.failed.has(keyOfTest(test)) && !this.knownAsFlaky.has(keyOfTest(test));
  }

  get isAllSteady(): boolean {
    return this.failed.size === 0 && this.knownAsFlaky.size === 0;
  }

  /** They have both passed and failed in a copy. */
  get flaky(): TestResult[] {
    return [...this.failed].flatMap(([key, test]) =>
      this.passed.has(key) && !this.knownAsFlaky.has(key) ? test : [],
    );
  }

  /** They pass in the workspace, and have never passed in a copy. */
  get misplaced(): TestResult[] {
    return [...this.failed].flatMap(([key, test]) =>
      this.passed.has(key) || this.knownAsFlaky.has(key) ? [] : test,
    );
  }
}
