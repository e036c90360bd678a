import { parse } from 'jsonc-parser';
import type { Editor } from './edit';
import { setInJson } from './edit-json';

const PLUGIN = '@codedecay/nx/plugin';

/** Adds the plugin to `nx.json`, once. Nx's own helper would drop the file's comments. */
export function registerNxPlugin(editor: Editor): void {
  const text = editor.read('nx.json') || '{}\n';
  const plugins: (string | { plugin: string })[] = parse(text)?.plugins ?? [];
  if (plugins.some((entry) => (typeof entry === 'string' ? entry : entry.plugin) === PLUGIN)) return;
  editor.write('nx.json', setInJson(text, ['plugins', -1], PLUGIN));
}
