// Runs inside the code under test, and notes which test files reach which probes.

/** A stack is slow to take, and only ever a hint, so a probe takes this many. */
const STACKS = 200;

/**
 * @param {string} log
 * @param {() => string | undefined} currentFile
 */
module.exports = (log, currentFile) => {
  // Taken now, since a test may replace them.
  const { openSync, writeSync, closeSync } = process.getBuiltinModule('node:fs');
  const noted = new Set();
  /** @type {number[]} */
  const counts = [];

  /** @param {import('./probes').Hit} hit */
  function note(hit) {
    const line = `${JSON.stringify(hit)}\n`;
    if (noted.has(line)) return;
    noted.add(line);
    const descriptor = openSync(log, 'a');
    writeSync(descriptor, line);
    closeSync(descriptor);
  }

  function callers() {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 100;
    const stack = String(new Error().stack);
    Error.stackTraceLimit = limit;
    const paths = stack.match(/(?<=[( ](file:\/\/)?)\/[^\n]*?(?=:\d+:\d+)/g) ?? [];
    return [...new Set(paths.filter((path) => !path.includes('/node_modules/')))];
  }

  /** @type {(string | undefined)[]} */
  const lastFile = [];
  return (/** @type {number} */ probe) => {
    const file = currentFile();
    if (file && lastFile[probe] !== file) note({ probe, file: (lastFile[probe] = file) });
    if (!file && (counts[probe] = (counts[probe] ?? 0) + 1) <= STACKS) note({ probe, callers: callers() });
  };
};
