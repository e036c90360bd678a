import { EventEmitter, on } from 'node:events';
import { gapsOf } from '@codedecay/report';
import { createWorkspace } from '@codedecay/testing';
import { watch } from './watch';

const SOURCE = 'export const fee = (total) => {\n  return total >= 50 ? 0 : 5;\n};\n';
const test = (...cases) =>
  `import { fee } from './fee';\n${cases.map(([total, due]) => `test('${total}', () => expect(fee(${total})).toBe(${due}));\n`).join('')}`;

it('shows the gaps after each save, outlives a broken test, and lets a run go on beside it', async () => {
  const workspace = createWorkspace({
    'package.json': { type: 'module', scripts: { test: 'vitest run --globals' } },
    'other.test.js': "test('other', () => expect(1).toBe(1));\n",
    'fee.test.js': test([10, 5], [60, 0]),
  })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit()
    .write({ 'fee.js': SOURCE });
  const [events, stop] = [new EventEmitter(), new AbortController()];
  const reports = on(events, 'report');
  const watching = watch(
    { cwd: workspace.root, base: 'main', signal: stop.signal },
    {
      onReport: (...given) => events.emit('report', ...given),
      onProblem: (text) => events.emit('error', new Error(text)),
    },
  );
  async function next(files = {}) {
    workspace.write(files);
    const [report, isFinal] = (await reports.next()).value;
    const { tests = [] } = report.toolAdapters.find(({ kind }) => kind === 'coverage');
    return {
      isFinal,
      gaps: gapsOf(report).map(({ rule }) => rule),
      ran: [...new Set(tests.map(({ file }) => file))].sort(),
    };
  }

  try {
    expect(await next()).toEqual({
      isFinal: true,
      gaps: ['surviving-mutant'],
      ran: ['fee.test.js', 'other.test.js'],
    });
    expect((await workspace.execute({ base: 'main', checks: ['coverage'] })).summary.status).toBe('passed');
    expect(await next({ 'fee.test.js': test([10, 5], [50, 0], [60, 0]) })).toMatchObject({
      isFinal: false,
      gaps: [],
    });
    expect(await next()).toEqual({ isFinal: true, gaps: [], ran: ['fee.test.js'] });
    expect(await next({ 'fee.test.js': 'test(' })).toMatchObject({
      isFinal: true,
      gaps: expect.arrayContaining(['broken-test']),
    });
    const stricter = { 'fee.js': SOURCE.replace('50', '40'), 'fee.test.js': test([10, 5], [50, 0]) };
    expect(await next(stricter)).toMatchObject({ isFinal: true, gaps: ['surviving-mutant'] });
    expect(await next({ 'fee.js': SOURCE })).toMatchObject({ isFinal: false, gaps: [] });
    expect(await next()).toMatchObject({ isFinal: true, gaps: [] });
  } finally {
    stop.abort();
    await watching;
  }
});
