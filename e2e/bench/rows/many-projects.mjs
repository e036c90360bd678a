import { compare, gateSays, ratio, succeeds } from '../measure.mjs';
import { withManyProjects, withoutCache, withPlugin } from '../workspaces.mjs';

function pairOf200(open) {
  return [withPlugin(withManyProjects(open(), 200)).commit(), withManyProjects(open(), 200).commit()];
}

export function cached(open) {
  const [ours, plain] = pairOf200(open);
  const sides = compare([
    { sandbox: ours, command: 'nx run-many -t codedecay-execute', answer: gateSays(ours, 200, true) },
    { sandbox: plain, command: 'nx run-many -t noop', answer: succeeds },
  ]);
  return [ratio('Fully cached gate, 200 projects', ...sides, 3)];
}

export function cold(open) {
  const [ours, plain] = pairOf200(open);
  const sides = [
    {
      sandbox: ours,
      command: 'nx run-many -t codedecay-execute',
      before: withoutCache(ours),
      answer: gateSays(ours, 200, false),
    },
    { sandbox: plain, command: 'nx run-many -t tool', before: withoutCache(plain), answer: succeeds },
  ];
  return [ratio('Cold gate with a trivial tool, 200 projects', ...compare(sides, { warmUp: false }), 3)];
}

export async function graph(open) {
  const [ours, plain] = pairOf200(open);
  const empty = withManyProjects(open(), 200)
    .write({
      'empty-plugin.js': "exports.createNodes = ['nx.json', () => []];\n",
      'nx.json': { analytics: false, plugins: ['./empty-plugin.js'] },
    })
    .commit();
  const works = [
    ['The graph', 'nx show projects', ({ output }) => output.match(/\bp\d+\b/g).length],
    ['A cached build', 'nx run-many -t build', succeeds],
  ];
  const lines = works.flatMap(([work, command, answer]) => {
    const [withOurs, withEmpty, without] = compare(
      [ours, empty, plain].map((sandbox) => ({ sandbox, command, answer })),
    );
    return [
      ratio(`${work}, 200 projects`, withOurs, without, 1.15),
      ratio('The same for a plugin that does nothing', withEmpty, without),
    ];
  });

  try {
    for (const sandbox of [ours, plain]) sandbox.env.NX_DAEMON = 'true';
    for (const [work, command, answer] of works) {
      const sides = compare([ours, plain].map((sandbox) => ({ sandbox, command, answer })));
      lines.push(ratio(`${work}, with the daemon`, ...sides, 1.15));
    }
    return lines;
  } finally {
    await Promise.all([ours.close(), plain.close()]);
  }
}
