import { setInJson } from './edit-json';

describe('setting a value in a JSON file', () => {
  it.each([
    [
      '{\n  "a": [1,2] // why\n}',
      ['b'],
      { c: [1, { d: 2 }] },
      '{\n  "a": [1,2], // why\n  "b": {\n    "c": [1, { "d": 2 }]\n  }\n}',
    ],
    ['{\r\n\t"a": 1,\r\n}', ['b'], 2, '{\r\n\t"a": 1,\r\n\t"b": 2,\r\n}'],
    ['{ "a": ["x"] }', ['a', -1], 'y', '{ "a": ["x", "y"] }'],
    ['{}', ['a', -1], 'x', '{\n  "a": ["x"]\n}'],
    ['{ "a": { /* none */ } }', ['a', 'b'], 1, '{ "a": { /* none */\n    "b": 1\n  } }'],
    ['{ "a": 1,   "b": 2 }', ['a'], 3, '{ "a": 3,   "b": 2 }'],
    ['{\n  "a": 1,\n  "b": 2\n}', ['b'], undefined, '{\n  "a": 1\n}'],
  ])('%j at %j', (text, path, value, expected) => expect(setInJson(text, path, value)).toBe(expected));
});
