import { languageOf } from './file-kinds';
import { outlineByLine } from './outline-by-line';
import { withTemplate } from './outline-component';
import type { Outline } from './outline-model';
import { outlineScript } from './outline-script';

/** The plan, the checks and the judge all ask for the same few files. */
const latest = new Map<string, { text: string; outline: Outline }>();
const MOST_KEPT = 500;

export function outlineOf(file: string, text: string): Outline {
  const known = latest.get(file);
  if (known?.text === text) return known.outline;
  if (latest.size >= MOST_KEPT) latest.clear();
  const outline = readOutline(file, text);
  latest.set(file, { text, outline });
  return outline;
}

function readOutline(file: string, text: string): Outline {
  const language = languageOf(file);
  const scripts = outlineScript(file, text);
  return (
    (language === 'component' ? withTemplate(file, text, scripts) : scripts) ?? outlineByLine(language, text)
  );
}
