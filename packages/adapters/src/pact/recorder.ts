/**
 * Pact is a library with no reporter. This script is preloaded into every Node process of the run, and notes
 * what passes between Pact JS and its native core, whichever test runner drives them. It changes no call.
 * Each record is one file in `records/` beside it, in the shape that `formats/pact-record.ts` reads.
 */
export const RECORDER = `
const { createHash } = require('node:crypto');
const { readFileSync, writeFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { threadId } = require('node:worker_threads');

const newPath = () =>
  join(__dirname, 'records', [String(process.hrtime.bigint()).padStart(24, '0'), process.pid, threadId].join('-') + '.json');
const record = (value, path = newPath()) => writeFileSync(path, JSON.stringify(value));

if (process.env.NODE_TEST_CONTEXT || /[\\\\/](jest|vitest|_?mocha)(\\.[cm]?js)?$/.test(process.argv[1] ?? '')) record({ kind: 'runner' });

const { dlopen } = process;
process.dlopen = function (module, ...rest) {
  const result = dlopen.call(this, module, ...rest);
  if (module.exports?.pactffiNewPact) watch(module.exports);
  return result;
};

function watch(core) {
  const [pacts, interactions, servers, verifiers] = [new Map(), new Map(), new Map(), new Map()];
  const mismatchesAt = core.pactffiMockServerMismatches;
  // The first function of a listener runs before the call, and the one that it returns after.
  const on = (name, listener) => {
    const original = core['pactffi' + name];
    if (!original) return;
    core['pactffi' + name] = (...args) => {
      const after = listener(...args);
      const result = original(...args);
      if (typeof after === 'function') after(result);
      return result;
    };
  };
  const settle = ({ consumer, provider }, some, mismatches) =>
    record({ kind: 'consumer', consumer, provider, interactions: some, mismatches });

  on('NewPact', (consumer, provider) => (handle) => pacts.set(handle, { consumer, provider, open: [] }));
  for (const name of ['NewInteraction', 'NewAsyncMessage', 'NewSyncMessage']) {
    on(name, (pact, description) => (handle) => {
      const interaction = { description, ...caller() };
      interactions.set(handle, interaction);
      pacts.get(pact)?.open.push(interaction);
    });
  }
  for (const name of ['UponReceiving', 'MessageExpectsToReceive']) {
    on(name, (handle, description) => Object.assign(interactions.get(handle) ?? {}, { description, ...caller() }));
  }
  on('WithRequest', (handle, method, path) => Object.assign(interactions.get(handle) ?? {}, { method, path }));
  for (const name of ['CreateMockServerForPact', 'CreateMockServerForTransport']) {
    on(name, (pact) => (port) => servers.set(port, pacts.get(pact)));
  }
  on('MockServerMatched', (port) => (matched) => {
    const pact = servers.get(port);
    if (pact) settle(pact, pact.open.splice(0), matched ? [] : JSON.parse(mismatchesAt(port)));
  });
  for (const [name, owners] of [['WritePactFile', pacts], ['WritePactFileByPort', servers]]) {
    on(name, (key, folder) => {
      const pact = owners.get(key);
      if (!pact) return;
      const file = resolve(folder, pact.consumer + '-' + pact.provider + '.json');
      const before = digestOf(file);
      return () => {
        // A message has no mock server: it is written once its handler has taken it.
        if (pact.open.length > 0) settle(pact, [pact.open.pop()]);
        record({ kind: 'write', file, before, after: digestOf(file) });
      };
    });
  }

  on('VerifierNewForApplication', () => (handle) => verifiers.set(handle, { sources: [], isRemote: false }));
  for (const name of ['VerifierAddFileSource', 'VerifierAddDirectorySource']) {
    on(name, (handle, path) => verifiers.get(handle)?.sources.push(resolve(path)));
  }
  for (const name of ['VerifierUrlSource', 'VerifierBrokerSourceWithSelectors']) {
    on(name, (handle) => Object.assign(verifiers.get(handle) ?? {}, { isRemote: true }));
  }
  on('VerifierExecute', (handle) => {
    // Older releases of the core hand out no results, and leave the verdict to the exit code.
    if (!core.pactffiVerifierJson || !verifiers.has(handle)) return;
    record({ kind: 'unfinished' }, (verifiers.get(handle).path = newPath()));
  });
  on('VerifierShutdown', (handle) => {
    const { path, ...verifier } = verifiers.get(handle) ?? {};
    if (path) record({ kind: 'verification', ...verifier, results: JSON.parse(core.pactffiVerifierJson(handle) || 'null') }, path);
  });
}

/** The place in the user's code that is calling. Its line may be a compiled one. */
function caller() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 30 });
  const places = new Error().stack.map((frame) => ({ file: frame.getFileName() ?? undefined, line: frame.getLineNumber() }));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return places.find(({ file }) => file && file !== __filename && !/^node:|[\\\\/]node_modules[\\\\/]/.test(file));
}

/** Of the contract alone, since a formatter or a new release of Pact changes the rest. */
function digestOf(file) {
  try {
    const { interactions, messages } = JSON.parse(readFileSync(file, 'utf8'));
    return createHash('sha256').update(JSON.stringify([interactions, messages])).digest('hex');
  } catch {
    return 'none';
  }
}
`;
