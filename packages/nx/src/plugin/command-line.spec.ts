import { availableParallelism } from 'node:os';
import { parallelismOf, readCommandLine } from './command-line';

const read = (line, env = {}) =>
  readCommandLine(['node', 'nx', ...line.split(' ')], { defaultBase: 'trunk' }, env);

describe("Nx's command line", () => {
  it.each([
    ['affected -t codedecay-execute --base a', { NX_BASE: 'b' }, 'a'],
    ['affected -t codedecay-execute', { NX_BASE: 'b' }, 'b'],
    ['affected --target=codedecay-execute', { NX_BASE: '' }, 'trunk'],
    ['run-many -t codedecay-execute', { NX_BASE: 'b' }, 'b'],
    ['run-many -t codedecay-execute', {}, undefined],
    ['run affected-api:codedecay-execute', {}, undefined],
  ])('%s with %j has the base %s', (line, env, base) => expect(read(line, env).base).toBe(base));

  it.each([
    ['affected -t lint codedecay-execute --parallel 2', false],
    ['run-many -t codedecay-execute', false],
    ['affected -t=typecheck,codedecay-execute', false],
    ['run-many -t codedecay-execute -p api', true],
    ['affected -t codedecay-execute --exclude=api', true],
    ['codedecay-execute api', true],
  ])('%s is narrowed: %s', (line, narrowed) => expect(read(line).narrowed).toBe(narrowed));

  it.each([
    ['--parallel 2', {}, 2],
    ['--maxParallel=4', {}, 4],
    ['--parallel=false', {}, 1],
    ['--parallel=1%', {}, Math.max(1, Math.floor(availableParallelism() / 100))],
    ['--verbose', { NX_PARALLEL: '200%' }, availableParallelism() * 2],
    ['--parallel --verbose', {}, 7],
  ])('%s with %j limits the checks at once', (flags, env, limit) => {
    expect(parallelismOf(['node', 'nx', 'affected', ...flags.split(' ')], { parallel: 7 }, env)).toBe(limit);
  });
});
