import { applyEdits } from '@codedecay/trials';
import { faultMaker } from './faults';

function planted(text, from, replacement, file = 'a.ts') {
  const before = text.slice(0, text.indexOf(from)).split('\n');
  const [line, column] = [before.length, before.at(-1).length + 1];
  const mutant = { file, line, column, endLine: line, endColumn: column + from.length, replacement };
  return applyEdits(text, faultMaker(file, text)(mutant).edits);
}

describe('a mutant, written into the source', () => {
  it.each([
    ['if (a && b) c();', 'a && b', 'a || b', 'if (a || b) c();'],
    ['x = a && b && c;', 'a && b', 'a || b', 'x = (a || b) && c;'],
    ['x = c && !(a || b);', '!(a || b)', 'a || b', 'x = c && (a || b);'],
    ['x = (a && b) && c;', 'a && b', 'a || b', 'x = (a || b) && c;'],
    ['go()\r\na && b && c()', 'a && b', 'a || b', 'go()\r\nvoid 0, (a || b) && c()'],
    ['x = a && b && // B.\n c;', 'a && b', 'a || b // B.', 'x = (a || b) && // B.\n c;'],
    ['f(a, // A.\n b > 1, // B.\n c)', 'b > 1', '// A.\nb >= 1 // B.', 'f(a, // A.\n b >= 1, // B.\n c)'],
    ['x = a + "//";', 'a + "//"', 'a - "//"', 'x = a - "//";'],
    ['x = <T>a && b && c;', '<T>a && b', '<T>a || b', 'x = (<T>a || b) && c;'],
    ['\uFEFFx = 1 + 2;', '1 + 2', '1 - 2', '\uFEFFx = 1 - 2;'],
  ])('keeps its meaning in %j', (text, from, replacement, expected) => {
    expect(planted(text, from, replacement)).toBe(expected);
  });

  it('does so in a component too', () => {
    const component = (code) =>
      `<template><b /></template>\n<script setup lang="ts">\nconst x = ${code};\n</script>\n`;
    expect(planted(component('a && b && c'), 'a && b', 'a || b', 'A.vue')).toBe(component('(a || b) && c'));
  });
});
