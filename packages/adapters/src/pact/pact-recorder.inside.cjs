/**
 * Pact is a library with no reporter. This script is preloaded into every Node process of the run, and notes
 * what passes between Pact JS and its native core, whichever test runner drives them. It changes no call.
 * Each record is one file in `records/` beside it, in the shape that `formats/pact-record.ts` reads.
 */
const { createHash } = require('node:crypto');
const { readFileSync, writeFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { threadId } = require('node:worker_threads');

/**
 * @typedef {import('../formats/pact-record').RecordOf<'consumer'>['interactions'][number]} Interaction
 * @typedef {{ consumer: string, provider: string, open: Interaction[] }} Pact
 * @typedef {{ sources: string[], isRemote: boolean, path?: string }} Verifier
 * @typedef {Record<string, ((...args: unknown[]) => unknown) | undefined>} Core
 */

const newPath = () =>
  join(
    __dirname,
    'records',
    [String(process.hrtime.bigint()).padStart(24, '0'), process.pid, threadId].join('-') + '.json',
  );
/** @param {import('../formats/pact-record').PactRecord} value */
const record = (value, path = newPath()) => writeFileSync(path, JSON.stringify(value));

if (process.env.NODE_TEST_CONTEXT || /[\\/](jest|vitest|_?mocha)(\.[cm]?js)?$/.test(process.argv[1] ?? ''))
  record({ kind: 'runner' });

const { dlopen } = process;
process.dlopen = function (module, ...rest) {
  const result = dlopen.call(this, module, ...rest);
  const core = /** @type {{ exports?: Core }} */ (module).exports;
  if (core?.pactffiNewPact) watch(core);
  return result;
};

/** @param {Core} core */
function watch(core) {
  /** @type {Map<number, Pact>} */
  const pacts = new Map();
  /** @type {Map<number, Interaction>} */
  const interactions = new Map();
  /** @type {Map<number, Pact | undefined>} By port. */
  const servers = new Map();
  /** @type {Map<number, Verifier>} */
  const verifiers = new Map();
  const mismatchesAt = core.pactffiMockServerMismatches;
  /**
   * A listener runs before the call, and a function that it returns runs after it.
   * @template [First=number] Most calls take a handle, and then text.
   * @param {string} name
   * @param {(first: First, second: string, third: string) => void | ((result: number) => void)} listener
   */
  const on = (name, listener) => {
    const original = core['pactffi' + name];
    if (!original) return;
    core['pactffi' + name] = (...args) => {
      const after = listener(.../** @type {[First, string, string]} */ (args));
      const result = original(...args);
      after?.(/** @type {number} */ (result));
      return result;
    };
  };
  /** @type {(pact: Pact, some: Interaction[], mismatches?: string) => void} */
  const settle = ({ consumer, provider }, some, mismatches = '[]') =>
    record({ kind: 'consumer', consumer, provider, interactions: some, mismatches: JSON.parse(mismatches) });

  on(
    'NewPact',
    (/** @type {string} */ consumer, provider) => (handle) =>
      pacts.set(handle, { consumer, provider, open: [] }),
  );
  for (const name of ['NewInteraction', 'NewAsyncMessage', 'NewSyncMessage']) {
    on(name, (pact, description) => (handle) => {
      const interaction = { description, ...caller() };
      interactions.set(handle, interaction);
      pacts.get(pact)?.open.push(interaction);
    });
  }
  for (const name of ['UponReceiving', 'MessageExpectsToReceive']) {
    on(name, (handle, description) => {
      Object.assign(interactions.get(handle) ?? {}, { description, ...caller() });
    });
  }
  on('WithRequest', (handle, method, path) => {
    Object.assign(interactions.get(handle) ?? {}, { method, path });
  });
  for (const name of ['CreateMockServerForPact', 'CreateMockServerForTransport']) {
    on(name, (pact) => (port) => servers.set(port, pacts.get(pact)));
  }
  on('MockServerMatched', (port) => (matched) => {
    const pact = servers.get(port);
    if (pact) settle(pact, pact.open.splice(0), matched ? undefined : String(mismatchesAt?.(port)));
  });
  for (const [name, owners] of Object.entries({ WritePactFile: pacts, WritePactFileByPort: servers })) {
    on(name, (key, folder) => {
      const pact = owners.get(key);
      if (!pact) return;
      const file = resolve(folder, pact.consumer + '-' + pact.provider + '.json');
      const before = digestOf(file);
      return () => {
        // A message has no mock server: it is written once its handler has taken it.
        if (pact.open.length > 0) settle(pact, pact.open.splice(-1));
        record({ kind: 'write', file, before, after: digestOf(file) });
      };
    });
  }

  on('VerifierNewForApplication', () => (handle) => verifiers.set(handle, { sources: [], isRemote: false }));
  for (const name of ['VerifierAddFileSource', 'VerifierAddDirectorySource']) {
    on(name, (handle, path) => {
      verifiers.get(handle)?.sources.push(resolve(path));
    });
  }
  for (const name of ['VerifierUrlSource', 'VerifierBrokerSourceWithSelectors']) {
    on(name, (handle) => {
      Object.assign(verifiers.get(handle) ?? {}, { isRemote: true });
    });
  }
  on('VerifierExecute', (handle) => {
    const verifier = verifiers.get(handle);
    // Older releases of the core hand out no results, and leave the verdict to the exit code.
    if (!core.pactffiVerifierJson || !verifier) return;
    verifier.path = newPath();
    record({ kind: 'unfinished' }, verifier.path);
  });
  on('VerifierShutdown', (handle) => {
    const verifier = verifiers.get(handle);
    if (!verifier?.path) return;
    const { path, sources, isRemote } = verifier;
    const results = JSON.parse(String(core.pactffiVerifierJson?.(handle) || 'null'));
    record({ kind: 'verification', sources, isRemote, results }, path);
  });
}

/** The place in the user's code that is calling. Its line may be a compiled one. */
function caller() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, frames) => frames;
  Error.stackTraceLimit = 30;
  const frames = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
  const places = frames.map((frame) => ({
    file: frame.getFileName() ?? undefined,
    line: frame.getLineNumber() ?? undefined,
  }));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return places.find(
    ({ file }) => file && file !== __filename && !/^node:|[\\/]node_modules[\\/]/.test(file),
  );
}

/**
 * Of the contract alone, since a formatter or a new release of Pact changes the rest.
 * @param {string} file
 */
function digestOf(file) {
  try {
    const { interactions, messages } = JSON.parse(readFileSync(file, 'utf8'));
    return createHash('sha256')
      .update(JSON.stringify([interactions, messages]))
      .digest('hex');
  } catch {
    return 'none';
  }
}
