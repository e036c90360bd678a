import { setTimeout as delay } from 'node:timers/promises';
import { execaSync } from 'execa';
import { compare, median, ratio } from '../measure.mjs';
import { range } from '../workspaces.mjs';
import { casesOf, project, ROOT, withNoRunner } from './verdict.mjs';

const [ANSWERED, IDLE] = [/Checking the rest|Waiting for a save/, /Waiting for a save/];
const [SOURCE, TESTS] = [`${ROOT}/src/rate0.ts`, `${ROOT}/src/rate0.spec.ts`];

/** In MiB, of a process and all below it. */
function memoryOf(pid) {
  const rows = execaSync('ps', ['-eo', 'pid=,ppid=,rss=']).stdout.split('\n');
  const all = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const below = (parent) =>
    all.reduce(
      (sum, [id, above, size]) => sum + (id === parent ? size : above === parent ? below(id) : 0),
      0,
    );
  return below(pid) / 1024;
}

async function saves(sandbox, runner) {
  const { plain } = project(sandbox, runner, 12, 1);
  const [source, tests] = [sandbox.read(SOURCE), sandbox.read(TESTS)];
  const [cold] = compare([{ ...plain, command: `${plain.command} src/rate0.spec.ts` }]);
  const child = sandbox.start('exec codedecay watch --base main', {}, { buffer: false });
  let shown = '';
  child.all.on('data', (text) => (shown += text));

  async function until(pattern) {
    while (!pattern.test(shown)) {
      if (child.exitCode !== null) throw new Error(`watch has ended:\n${shown}`);
      await delay(3);
    }
  }
  /** Gives the seconds until the first answer, which must say this. */
  async function save(edit, expected, last = IDLE) {
    const started = performance.now();
    shown = '';
    edit();
    await until(ANSWERED);
    const seconds = (performance.now() - started) / 1000;
    if (!expected.test(shown)) throw new Error(`watch did not say ${expected}:\n${shown}`);
    await until(last);
    return seconds;
  }
  let edits = 0;
  const editSource = () => sandbox.write({ [SOURCE]: source.replaceAll('n * 2', `n * 2 + 0 * ${++edits}`) });

  try {
    await until(IDLE);
    const [closing, editing] = [[], []];
    while (closing.length < 3) {
      closing.push(await save(() => sandbox.append(TESTS, casesOf(10, 11)), /No gap is left|passed/));
      await save(() => sandbox.write({ [TESTS]: tests }), /./);
      editing.push(await save(editSource, /rate0\.ts/));
      await save(() => sandbox.write({ [SOURCE]: source }), /rate0\.ts/);
    }
    const early = memoryOf(child.pid);
    for (const at of range(188)) await save(editSource, /rate0\.ts/, at % 10 === 7 ? IDLE : ANSWERED);
    const late = { memory: memoryOf(child.pid) };
    return [
      ratio(`${runner}: a test closes a gap, beside a cold run of it`, { seconds: median(closing) }, cold, 1),
      ratio("A source file's gaps", { seconds: median(editing) }, cold, 2),
      ratio('Memory after 200 saves, beside 12', late, { memory: early }, 1.5, 'memory'),
    ];
  } finally {
    child.kill();
    await child;
  }
}

export const watch = async (open) => [
  ...(await saves(withNoRunner(open()), 'ts-jest')),
  ...(await saves(withNoRunner(open()), 'Vitest')),
];
