const { writeFileSync } = require('node:fs');
const { join, relative } = require('node:path');

/**
 * The part of Playwright's reporter API that is used here.
 * @typedef {{ message?: string, value?: string, snippet?: string }} TestError
 * @typedef {{ allTests(): TestCase[] }} Suite
 * @typedef {object} TestCase
 * @property {() => string[]} titlePath
 * @property {() => string} outcome
 * @property {string} expectedStatus
 * @property {{ file: string, line: number }} location
 * @property {{ errors: TestError[], attachments: { path?: string }[] }[]} results
 */

/**
 * Joins a user's own command through `PW_TEST_REPORTER`, and writes the part of the JSON report that we read.
 * The built-in reporter would not do: its variables also redirect the user's own JSON report, and a command
 * that starts Playwright twice would keep only the last run.
 */
module.exports = class {
  constructor() {
    /** @type {TestError[]} */
    this.errors = [];
    this.path = join(__dirname, `report-${Date.now()}-${process.pid}.json`);
    // A run that dies leaves a cut-off report, whatever the command makes of its exit code.
    writeFileSync(this.path, '{');
  }

  printsToStdio() {
    return false;
  }

  /**
   * @param {{ rootDir: string }} config
   * @param {Suite} suite
   */
  onBegin(config, suite) {
    this.rootDir = config.rootDir;
    this.suite = suite;
  }

  /** @param {TestError} error */
  onError(error) {
    this.errors.push(error);
  }

  onEnd() {
    const { rootDir = '', suite, errors } = this;
    const specs = (suite?.allTests() ?? []).map((test) => {
      const [, projectName, , ...titles] = test.titlePath();
      const results = test.results.map((result) => ({
        errors: result.errors.map(({ message, value, snippet }) => ({
          message: [message ?? value, snippet].filter(Boolean).join('\n\n'),
        })),
        attachments: result.attachments.map(({ path }) => ({ path })),
      }));
      return {
        title: titles.filter(Boolean).join(' > '),
        file: relative(rootDir, test.location.file),
        line: test.location.line,
        tests: [{ projectName, expectedStatus: test.expectedStatus, status: test.outcome(), results }],
      };
    });
    writeFileSync(this.path, JSON.stringify({ config: { rootDir }, suites: [{ title: '', specs }], errors }));
  }
};
