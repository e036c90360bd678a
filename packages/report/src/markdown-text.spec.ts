import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { codeBlock, escapeMarkdown, inlineCode, markdownTable, withoutMarkup } from './markdown-text';

const markdown = new MarkdownIt({ html: true });
const shownText = (html) =>
  markdown.utils.unescapeAll(html.replace(/<\/?\w+>/g, '').replaceAll('\\', '\\\\')).trim();
const word = fc.string({
  unit: fc.constantFrom(...'ab1.,:;_*`\\|<>&#@[]()!~-+='),
  minLength: 1,
  maxLength: 6,
});
const sentence = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));

describe('text in Markdown', () => {
  it.each([
    ['Run: npm install -D @vitest/coverage-v8.', 'Run: `npm install -D @vitest/coverage-v8`.'],
    ['Run: cd a && pip install -e .', 'Run: `cd a && pip install -e .`'],
    ['16.5 s', '16.5 s'],
    ['test_total ran', 'test_total ran'],
    ['a <b> & https://example.com', 'a `<b>` `&` `https://example.com`'],
    ['1. first', '`1.` first'],
  ])('can be pasted: %s', (text, expected) => {
    expect(escapeMarkdown(text)).toBe(expected);
  });

  it('shows as it was written, in a paragraph and in a table', () => {
    fc.assert(
      fc.property(sentence, (text) => {
        const paragraph = markdown.render(escapeMarkdown(text));
        expect(paragraph.replace(/<\/?(p|code)>/g, '')).not.toContain('<');
        expect(shownText(paragraph)).toBe(text);
        const [, cell] = /<td>(.*)<\/td>/.exec(markdown.render(markdownTable(['Name'], [[text]])));
        expect(shownText(cell)).toBe(text);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

it('gives a terminal the text without its markup', () => {
  const table = markdownTable(['Project'], [['@shop/a|b']]);
  const markdown = `## Done\n\n**${escapeMarkdown('my_*file*')}** ${inlineCode('a `b`')}\n\n${codeBlock('## kept `as is`')}\n\n${table}\n`;
  expect(withoutMarkup(markdown)).toBe(
    'Done\n\nmy_*file* a `b`\n\n    ## kept `as is`\n\n| Project |\n| @shop/a|b |\n',
  );
});
