import { jest } from '@jest/globals';

async function shellOn(platform) {
  const original = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: platform });
  try {
    jest.resetModules();
    return await import('./shell');
  } finally {
    Object.defineProperty(process, 'platform', original);
  }
}

it.each([
  ['a&b', '"a&b"'],
  ['say "a"', '"say ""a"""'],
  ['C:\\a b\\', '"C:\\a b\\\\"'],
  ['%OS%', '"%%cd:~,%OS%%cd:~,%"'],
])('quotes %s for cmd.exe', async (word, quoted) => {
  expect((await shellOn('win32')).shellCommand([word])).toBe(quoted);
});

it.each([
  ['linux', '(cd web && A=1 go env)'],
  ['win32', 'pushd web && set "A=1" && go env && popd'],
])('gives a command its folder and variables on %s', async (platform, expected) => {
  const { inFolder, withVariables } = await shellOn(platform);
  expect(inFolder('web', withVariables({ A: '1' }, 'go env'))).toBe(expected);
});
