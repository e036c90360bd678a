import { jest } from '@jest/globals';
import { createWorkspace, entryOf, hasGo, hasPython } from '@codedecay/testing';
import { keyOfTest } from '../faults/fault';
import { Reloads } from './reload';

it('takes back the kills of a test that has become suspect, but none that no step would try again', async () => {
  const test = { name: 'adds', file: 'a.test.js' };
  const [own, remembered] = [{ file: 'a.js' }, { file: 'a.js' }];
  const experiment = {
    outcomes: new Map([own, remembered].map((fault) => [fault, { status: 'killed', killers: [test] }])),
    suspects: new Set([keyOfTest(test)]),
    usersOf: () => [],
    share: async () => {},
    tester: { tests: [], suite: { runner: 'jest' } },
  };
  await new Reloads(experiment, { likeliestFirst: () => [], surveyed: new Map() }, { faults: [own] }).run();
  expect([own, remembered].map((fault) => experiment.outcomes.has(fault))).toEqual([false, true]);
});

(hasGo() ? it : it.skip).each([
  ['nothing outside', '', false],
  ['a network that is only linked', 'if testing.Short() { net.Listen("tcp", "127.0.0.1:0") };', false],
  ['a socket', 'if _, err := net.Listen("tcp", "127.0.0.1:0"); err != nil { t.Fail() };', true],
])(
  `repeats failures one by one only where Go's tests could meet: %s (needs Go on Linux)`,
  async (_, call, mayCollide) => {
    const run = jest.spyOn(Reloads.prototype, 'run');
    const report = await createWorkspace({ 'go.mod': 'module example.com/shop\n\ngo 1.19\n' })
      .configure({ toolAdapters: { coverage: true, mutation: true } })
      .commit()
      .write({
        'a.go': 'package shop\n\nfunc Fee(n int) int {\n\treturn n - 1\n}\n',
        'a_test.go': `package shop
import ("testing"; ${call && '"net"'})
func TestFee(t *testing.T) { ${call} if Fee(3) != 2 { t.Fail() } }`,
      })
      .execute({ base: 'main' });
    expect(run.mock.contexts.map(({ experiment }) => experiment.mayCollide)).toEqual([mayCollide]);
    expect(entryOf(report, 'mutation').summary).toContain('Results: 2 by reload.');
    run.mockRestore();
  },
);

(hasPython('pytest', 'coverage') ? it : it.skip).each([
  ['its own server on a free port', 'server.getsockname()', false],
  ['a server that is not its own', '(lambda address: server.close() or address)(server.getsockname())', true],
])(
  'runs pytest alone only where a test could meet another: %s (needs pytest)',
  async (_, address, isAlone) => {
    const run = jest.spyOn(Reloads.prototype, 'run');
    await createWorkspace({ 'pytest.ini': '' })
      .configure({ toolAdapters: { coverage: true, mutation: true } })
      .commit()
      .write({
        'a.py': 'def fee(n):\n    return n - 1\n',
        'test_a.py': `import a, socket
def test_fee():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        client.connect_ex(${address})
    assert a.fee(3) == 2
`,
      })
      .execute({ base: 'main' });
    expect(run.mock.contexts.flatMap(({ visited }) => [...visited])).toMatchObject([{ isAlone }]);
    run.mockRestore();
  },
);
