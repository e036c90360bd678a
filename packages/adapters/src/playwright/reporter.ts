/**
 * Joins a user's own command through `PW_TEST_REPORTER`, and writes the part of the JSON report that we read.
 * The built-in reporter would not do: its variables also redirect the user's own JSON report, and a command
 * that starts Playwright twice would keep only the last run.
 */
export const REPORTER = `
const { writeFileSync } = require('node:fs');
const { join, relative } = require('node:path');

module.exports = class {
  constructor() {
    this.errors = [];
    this.path = join(__dirname, 'report-' + Date.now() + '-' + process.pid + '.json');
    // A run that dies leaves a cut-off report, whatever the command makes of its exit code.
    writeFileSync(this.path, '{');
  }
  printsToStdio() { return false; }
  onBegin(config, suite) { Object.assign(this, { rootDir: config.rootDir, suite }); }
  onError(error) { this.errors.push(error); }
  onEnd() {
    const { rootDir = '', suite, errors } = this;
    const specs = (suite?.allTests() ?? []).map((test) => {
      const [, projectName, , ...titles] = test.titlePath();
      const results = test.results.map((result) => ({
        errors: result.errors.map(({ message, value, snippet }) => ({ message: [message ?? value, snippet].filter(Boolean).join('\\n\\n') })),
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
`;
