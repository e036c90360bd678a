import { createHash } from 'node:crypto';
import type { Report } from '@codedecay/core';
import { html, Markup } from './markup';
import { PAGE_SIZE } from './gap-list';
import { STYLE } from './style';

/** One file that loads nothing: the browser itself refuses any request, and any script but ours. */
export function pageOf(
  { version, generatedAt, runId }: Report,
  { title, style = '', script, body }: { title: string; style?: string; script: string; body: Markup },
): string {
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`;
  return html`<!doctype html><html lang="en"><head>
    <meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>${title}</title><link rel="icon" href="data:,"><style>${new Markup(STYLE + style)}</style>
    </head><body data-page-size="${PAGE_SIZE}"><main>${body}
    <footer class="quiet">CodeDecay ${version} · ${generatedAt} · run ${runId}</footer>
    </main><script>${new Markup(script)}</script></body></html>`.source;
}
