import { listSome } from '@codedecay/core';
import type { History } from '../../change/scope';
import type { Notice } from '../run-plan';

const TOOL_CONFIG =
  /(^|\/)(\.?stryker\.conf[^/]*|(jest|vitest|vite)[.-][^/]*|\.(c8|nyc)rc[^/]*|\.coveragerc|package\.json|pyproject\.toml|bunfig\.toml)$/;
/** Lists that hide what they name, and lists that hide all else. */
const HIDING =
  'exclude|ignorePatterns|excludedMutations|ignorers|(?:coverage|test)PathIgnorePatterns|omit|exclude_(?:also|lines)';
const CHOOSING = 'mutate|collectCoverageFrom|include';
/** The same keys configure Vite's own work too. */
const OTHER_SECTIONS = /\b(optimizeDeps|deps|ssr|build|esbuild)["']?\s*:\s*\{[^{}]*\}/g;

/** A runner's or Stryker's config that comes to leave out more. It is read as text, since none is executed here. */
export function widenedExclusions({ files, textOf, textAtBase }: History): Notice[] {
  return files
    .filter(({ file, kind, status }) => TOOL_CONFIG.test(file) && kind === 'other' && status !== 'deleted')
    .flatMap(({ file, previous = file, status }) => {
      // A new package's first config hides nothing that was seen before, but Stryker runs without any.
      if (status === 'added' && !file.includes('stryker')) return [];
      const [was, now] = [status === 'added' ? '' : textAtBase(previous), textOf(file) ?? ''];
      const gained = (keys: string) =>
        entriesOf(keys, now).filter((entry) => !entriesOf(keys, was).includes(entry));
      const [chosen, choosing] = [was, now].map((text) =>
        entriesOf(CHOOSING, text).filter((one) => !one.startsWith('!')),
      ) as [string[], string[]];
      const hidden = [
        ...gained(HIDING),
        ...gained(CHOOSING).flatMap((one) => (one.startsWith('!') ? one.slice(1) : [])),
      ];
      const isNarrowed =
        choosing.length > 0 && (chosen.length === 0 || chosen.some((one) => !choosing.includes(one)));
      const how = [
        hidden.length > 0 && `leave out ${listSome(hidden, 5)}`,
        isNarrowed && `look only at ${listSome(choosing, 5)}`,
      ].filter(Boolean);
      const message = `This change makes a tool ${how.join(', and ')}, which hides code or tests from the checks.`;
      return how.length > 0 ? { rule: 'silenced', file, message } : [];
    });
}

function entriesOf(keys: string, text: string): string[] {
  const list = String.raw`\[(?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*\]|[^\n\[]*(?:\n[ \t]+[^\n=:]+$)*`;
  const values = text
    .replace(OTHER_SECTIONS, '')
    .matchAll(new RegExp(String.raw`\b(?:${keys})["']?(?:\s*:\s*(?=\[)|[ \t]*=[ \t]*)(${list})`, 'gm'));
  return [...values].flatMap(([, value = '']) =>
    value.startsWith('[')
      ? [...value.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, double, single]) => double ?? single ?? '')
      : value.split(/[\n,]/).flatMap((entry) => entry.trim() || []),
  );
}
