/** Prints each expectation's outcome, and counts them. */
export class Tally {
  passed = 0;
  failed = 0;
  skipped = 0;

  /** Returns whether it held. */
  async expect(title, assertion) {
    try {
      await assertion();
    } catch (error) {
      this.fail(title, error);
      return false;
    }
    this.passed += 1;
    console.log(`  ok    ${title}`);
    return true;
  }

  fail(title, error) {
    this.failed += 1;
    console.log(`  FAIL  ${title}\n${String(error.message ?? error).replace(/^/gm, '        ')}`);
  }

  skip(title, reason) {
    this.skipped += 1;
    console.log(`  skip  ${title} (${reason})`);
  }

  toString() {
    return `${this.passed} passed, ${this.failed} failed${this.skipped > 0 ? `, ${this.skipped} skipped` : ''}`;
  }
}
