import { languageOf } from './file-kinds';
import { outlineByLine } from './outline-by-line';
import type { Outline } from './outline-model';
import { outlineScript } from './outline-script';

export function outlineOf(file: string, text: string): Outline {
  const language = languageOf(file);
  return (language === 'javascript' ? outlineScript(file, text) : undefined) ?? outlineByLine(language, text);
}
