import { classesOf, failuresOf } from '@codedecay/testing';
import fc from 'fast-check';
import { lab, scenario, startOver } from '../lab/scenario.mjs';

// The workspaces share the steps.
const STEPS = Math.ceil(Number(process.env.CACHE_MODEL_STEPS ?? 6) / lab.workspaces.length);
const SEED = Number(process.env.CACHE_MODEL_SEED ?? 3);

// A stand-in for a test runner keeps a step short. Its report depends on every kind of input, and on nothing else.
const TOOL = `const { appendFileSync, readFileSync, writeFileSync } = require('fs');
const numberIn = (file) => Number(/\\d+/.exec(readFileSync(file, 'utf8'))[0]);
const sum = [...process.argv.slice(2), 'model.spec.js', '../../node_modules/jest/package.json'].reduce((total, file) => total + (file.endsWith('package.json') ? Number(require(require('path').resolve(file)).version.split('.')[0]) : numberIn(file)), Number(process.env.MODEL_SALT ?? 0));
writeFileSync('model.lcov', 'SF:model.js\\n' + [1, 2, 3].map((line) => 'DA:' + line + ',' + ((sum + line) % 3) + '\\n').join('') + 'end_of_record\\n');
appendFileSync(process.env.LAB_TRACE, process.cwd() + '\\n');`;

/** With the task runner out of sight, the command does not wait for it to list the projects. */
async function withoutTaskRunner(sandbox, { base, env }) {
  const manifest = `node_modules/${sandbox.workspace.runner}/package.json`;
  const text = sandbox.read(manifest);
  const result = await sandbox
    .write({ [manifest]: null })
    .run(`codedecay execute --runner none --base ${base}`, env);
  sandbox.write({ [manifest]: text });
  return result;
}

scenario('the cache', ['jest'], (context) => {
  const { jest, dependent, rootConfig } = context;
  const source = (value) => `a(${value});\nb(${value});\nc(${value});\n`;
  const configFor = (minPercent, extra = []) => {
    const entry = (...reads) => ({
      toolAdapters: {
        coverage: {
          command: ['node ../../model-tool.cjs model.js ../../model.root.json', ...reads, ...extra].join(' '),
          reportPaths: 'model.lcov',
          env: 'MODEL_SALT',
          minPercent,
        },
      },
    });
    return {
      projects: { [jest.name]: entry(), [dependent.name]: entry(`../../${jest.root}/model.js`) },
      gate: { exclude: 'model-tool.cjs' },
    };
  };

  it(
    `gives the same verdict as no cache after each of ${STEPS} random edits`,
    async () => {
      const files = {
        'model-tool.cjs': TOOL,
        'model.root.json': '0',
        '.gitignore': `${context.sandbox.read('.gitignore')}*.lcov\n`,
      };
      // The stand-in reads no build, and building would double the time of a step.
      if (context.sandbox.isNx) files['nx.json'] = { ...context.sandbox.json('nx.json'), targetDefaults: {} };
      for (const { root } of [jest, dependent])
        Object.assign(files, { [`${root}/model.js`]: source(0), [`${root}/model.spec.js`]: '0' });
      const sandbox = await startOver(context.sandbox, { config: configFor(60), files });
      sandbox
        .append(rootConfig, "// import './model.root.json';\n")
        .commit()
        .git('branch', '--force', 'other');

      const state = { base: 'main', env: {} };
      const edits = {
        source: (value) => sandbox.write({ [`${dependent.root}/model.js`]: source(value) }),
        dependency: (value) => sandbox.write({ [`${jest.root}/model.js`]: source(value) }),
        test: (value) => sandbox.write({ [`${dependent.root}/model.spec.js`]: `${value}` }),
        'root file': (value) => sandbox.write({ 'model.root.json': `${value}` }),
        threshold: (value) => sandbox.configure(configFor(value * 40)),
        settings: (value) => sandbox.configure(configFor(60, Array(value).fill('model.js'))),
        variable: (value) => (state.env = { MODEL_SALT: `${value}` }),
        'tool version': (value) =>
          sandbox.write({ 'node_modules/jest/package.json': { name: 'jest', version: `${30 + value}.0.0` } }),
        base: (value) => (state.base = ['main', 'other', 'HEAD'][value]),
        branch: (value) => sandbox.commit().git('checkout', '--quiet', value === 0 ? 'main' : 'other'),
      };
      // Every line of both files is in scope at first, so that a stale report would show.
      for (const { root } of [jest, dependent]) sandbox.write({ [`${root}/model.js`]: source(1) });

      const steps = fc.sample(fc.tuple(fc.constantFrom(...Object.keys(edits)), fc.nat(2)), {
        seed: SEED,
        numRuns: STEPS,
      });
      const verdictOf = ({ exitCode, report }) => ({
        passes: exitCode === 0,
        lines: classesOf(report),
        failures: failuresOf(report),
      });
      let hits = 0;
      for (const [at, [edit, value]] of steps.entries()) {
        await edits[edit](value);
        const cached = await sandbox.gate(state.base, state.env);
        const fresh = await withoutTaskRunner(sandbox, state);
        expect({ at, edit, ...verdictOf(cached) }).toEqual({ at, edit, ...verdictOf(fresh) });
        hits += fresh.ran.length - cached.ran.length;
        if (at % 50 === 49)
          process.stderr.write(`${sandbox.workspace.name}: ${at + 1} steps, ${hits} cache hits\n`);
      }
      expect(hits).toBeGreaterThan(0);
    },
    60_000 * STEPS,
  );
});
