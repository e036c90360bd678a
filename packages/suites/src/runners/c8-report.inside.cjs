// A reporter for c8. Scripts with a source map are left to mapped-scripts.ts, and c8 converts the others.
const { execFileSync } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join, resolve, sep } = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');

/** @type {import('./request').Request} */
const { workspaceRoot, sources, isWide } = JSON.parse(readFileSync(join(__dirname, 'request.json'), 'utf8'));
const fromProject = createRequire(resolve('package.json'));
/** @type {string[]} The user's own `c8` or `nyc`, and its flags. */
const [measurer = '', ...flags] = JSON.parse(readFileSync(join(__dirname, 'measurer.json'), 'utf8'));

/** @type {(folder: string, path: string) => boolean} */
const isBelow = (folder, path) => path.startsWith(folder + sep);
/** @type {(name: string, value: unknown) => void} */
const write = (name, value) => writeFileSync(join(__dirname, name), JSON.stringify(value));

async function main() {
  const { Report } = fromProject('c8');
  const report = new Report({
    reporter: ['json'],
    reportsDirectory: __dirname,
    tempDirectory: join(__dirname, 'v8'),
    resolve: '',
    omitRelative: true,
  });
  const dumps = report._loadReports().map(withoutMocks);
  report._loadReports = () => dumps;
  // The user's settings are applied afterwards: they must hide neither a build nor another project.
  report.exclude.shouldInstrument = (/** @type {string} */ path) =>
    isBelow(workspaceRoot, path) && !path.includes(`${sep}node_modules${sep}`, workspaceRoot.length);
  /** @type {{ url: string, functions: import('./mapped-scripts').MappedScript['functions'] }[]} */
  const scripts = report._getMergedProcessCov().result;
  /** @param {{ url: string }} script */
  const compiledOf = ({ url }) => report.sourceMapCache[pathToFileURL(url).href];
  const mapped = scripts
    .filter((script) => compiledOf(script)?.data)
    .map((script) => {
      const { data, lineLengths = [] } = compiledOf(script);
      /** @type {string[]} */
      const paths = data.sources.map((/** @type {string} */ source) =>
        source.startsWith('file:') ? fileURLToPath(source) : resolve(script.url, '..', source),
      );
      return { ...script, lineLengths, map: { ...data, sourceRoot: '', sources: paths } };
    });

  const settings = await readSettings();
  const { exclude } = new Report({ ...settings, excludeNodeModules: true });
  // c8 holds its lists against the file that ran, so that `dist/**` stands for the sources of that build.
  const builds = mapped.filter(({ url }) => !settings.excludeAfterRemap && exclude.shouldInstrument(url));
  const built = new Set(builds.flatMap(({ map }) => map.sources));
  const excluded = new Set(
    sources.filter((path) => isBelow(resolve(), path) && !built.has(path) && !exclude.shouldInstrument(path)),
  );

  const plain = scripts.filter(
    (script) => !compiledOf(script)?.data && (isWide || !excluded.has(script.url)),
  );
  report.sourceMapCache = {};
  report._getMergedProcessCov = () => ({ result: plain });
  write('answer.json', { excluded: [...excluded], hasIncludeList: [settings.include].flat().length > 0 });
  write('mapped-scripts.json', mapped);
  await report.run();
}

/**
 * `mock.module` runs a stand-in under the real file's name. Its address or its length gives it away.
 * @param {{ result?: { url: string, functions: { ranges: { endOffset: number }[] }[] }[], 'source-map-cache'?: object }} dump
 */
function withoutMocks({ result = [], ...dump }) {
  if (!result.some(({ url }) => url.includes('test_runner/mock'))) return { ...dump, result };
  const isReal = (/** @type {(typeof result)[number]} */ { url, functions }) => {
    if (url.includes('node-test-mock')) return false;
    if (!/^file:.*\.c?js$/.test(url) || url in (dump['source-map-cache'] ?? {})) return true;
    const path = fileURLToPath(url);
    const length = functions[0]?.ranges[0]?.endOffset ?? 0;
    return !sources.includes(path) || Math.abs(length - readFileSync(path, 'utf8').length) <= 1;
  };
  return { ...dump, result: result.filter(isReal) };
}

async function readSettings() {
  const parser = fromProject('c8/lib/parse-args').buildYargs();
  if (!/c8(\.js)?$/.test(measurer)) parser.config(await readNycSettings());
  const { include, exclude, extension, excludeAfterRemap, allowExternal } = parser.parse(['test', ...flags]);
  // c8's default list lacks two of TypeScript's extensions, and their files would pass for excluded.
  const listed = [extension].flat();
  const extensions = listed.includes('.ts') ? [...listed, '.mts', '.cts'] : listed;
  return { include, exclude, extension: extensions, excludeAfterRemap, allowExternal };
}

/** c8 reads a `.nycrc` in JSON. For nyc's other places, nyc is asked. */
async function readNycSettings() {
  let nyc;
  try {
    nyc = createRequire(fromProject.resolve('nyc'));
  } catch {
    return {};
  }
  const named = /--nycrc-path[=\n](.*)/.exec(flags.join('\n'))?.[1];
  const { loadNycConfig } = nyc('@istanbuljs/load-nyc-config');
  const { include, exclude, extension } = await loadNycConfig({ cwd: resolve(), nycrcPath: named });
  // A setting that is absent must not hide the default.
  return JSON.parse(JSON.stringify({ include, exclude, extension }));
}

if (require.main === module) main();

module.exports = class {
  /** c8 waits for no promise of a reporter, so the work is done in a process of its own. */
  execute() {
    const env = { ...process.env, NODE_V8_COVERAGE: '' };
    execFileSync(process.execPath, [__filename], { env, stdio: 'inherit' });
  }
};
