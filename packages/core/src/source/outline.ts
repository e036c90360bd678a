import { languageOf } from './file-kinds';
import { outlineByLine } from './outline-by-line';
import { withTemplate } from './outline-component';
import type { Outline } from './outline-model';
import { outlineScript } from './outline-script';
import { keepingRecent } from './recent';

export const outlineOf = keepingRecent((file, text): Outline => {
  const language = languageOf(file);
  const scripts = outlineScript(file, text);
  return (
    (language === 'component' ? withTemplate(file, text, scripts) : scripts) ?? outlineByLine(language, text)
  );
});
