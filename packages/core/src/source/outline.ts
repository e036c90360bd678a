import { languageOf } from './file-kinds';
import { outlineByLine } from './outline-by-line';
import { withTemplate } from './outline-component';
import type { Outline } from './outline-model';
import { outlineScript } from './outline-script';

export function outlineOf(file: string, text: string): Outline {
  const language = languageOf(file);
  const scripts = outlineScript(file, text);
  return (
    (language === 'component' ? withTemplate(file, text, scripts) : scripts) ?? outlineByLine(language, text)
  );
}
