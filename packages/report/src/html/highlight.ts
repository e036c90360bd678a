import { languageOf, lazy } from '@codedecay/core';
import hljs from 'highlight.js/lib/core';
import go from 'highlight.js/lib/languages/go';
import java from 'highlight.js/lib/languages/java';
import python from 'highlight.js/lib/languages/python';
import typescript from 'highlight.js/lib/languages/typescript';
import { visible } from '../wording';
import { Markup } from './markup';

/** By the names that `languageOf` gives. */
const highlighter = lazy(() => {
  const own = hljs.newInstance();
  const grammars = { javascript: typescript, component: typescript, python, go, jvm: java, dotnet: java };
  for (const [name, grammar] of Object.entries(grammars)) own.registerLanguage(name, grammar);
  return own;
});

/** One line of source in colours. A diff may start anywhere, so each line is read by itself. */
export function highlight(line: string, file: string): Markup | string {
  const language = languageOf(file);
  if (!language || !highlighter().getLanguage(language)) return line;
  const isInComment = /^\s*\*(\s|\/|$)/.test(line);
  const { value } = highlighter().highlight(visible(isInComment ? `/*${line}` : line), {
    language,
    ignoreIllegals: true,
  });
  return new Markup(isInComment ? value.replace('/*', '') : value);
}
