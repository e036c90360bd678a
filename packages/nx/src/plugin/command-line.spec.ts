import { readCommandLine } from './command-line';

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
    ['run-many -t codedecay-execute -p api', true],
    ['affected -t codedecay-execute --exclude=api', true],
    ['codedecay-execute api', true],
  ])('%s is narrowed: %s', (line, narrowed) => expect(read(line).narrowed).toBe(narrowed));
});
