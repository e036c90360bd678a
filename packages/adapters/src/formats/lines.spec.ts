import { createWorkspace } from '@codedecay/testing';
import { forEachLine } from './lines';

it.each([
  ['\r\n', true],
  ['', false],
])(
  'keeps lines and characters whole across chunks, in a file that ends with %j',
  async (ending, endsWithBreak) => {
    const written = ['€'.repeat(100_000), '', 'last'];
    const path = createWorkspace({ file: written.join('\r\n') + ending }).path('file');
    const lines = [];
    expect(await forEachLine(path, (line, number) => (lines[number - 1] = line))).toBe(endsWithBreak);
    expect(lines).toEqual(written);
  },
);
