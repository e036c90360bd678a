import { globMatcher, readTextIfPresent, splitLines, unique, type Folder } from '@codedecay/core';

/** In the order in which GitHub looks. GitLab has the last three. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'];
/** GitLab's: `^[Name][2] @default`. */
const SECTION = /^\^?\[([^\]]+)\](?:\[\d+\])?(?:\s+(.*))?$/;

interface Rule {
  matches(path: string): boolean;
  owners: string[];
  /** GitLab's `!path`, which no later rule of its section overrules. */
  excludes: boolean;
}

/** Finds a file's owners: those of the last rule that matches it, in each section. */
export function ownersFinder(workspace: Folder, gitPrefix: string): (file: string) => string[] {
  const read = (file: string) => readTextIfPresent(workspace.path(gitPrefix.replace(/[^/]+/g, '..') + file));
  const place = PLACES.find((file) => read(file) !== undefined);
  const lines = splitLines((place && read(place)) ?? '').map((line) => line.replace(/(^|\s)#.*/, '').trim());
  const isGitlab =
    !place?.startsWith('.github') &&
    (place?.startsWith('.gitlab') ||
      read('.gitlab-ci.yml') !== undefined ||
      lines.some((line) => SECTION.test(line)));

  const sections = new Map<string, Rule[]>();
  let [name, defaults] = ['', [] as string[]];
  const ownersIn = (words: string[]) => words.filter((word) => word.includes('@'));
  for (const line of lines.filter(Boolean)) {
    const [, title, rest = ''] = SECTION.exec(line) ?? [];
    const [pattern = '', ...words] = line.split(/(?<!\\)\s+/);
    if (title) [name, defaults] = [title.toLowerCase(), ownersIn(rest.split(/\s+/))];
    else {
      const matches = globMatcher(globsOf(pattern.replace(/^!|\\(?=[ #])/g, ''), isGitlab));
      const rule = {
        matches,
        owners: words.length > 0 ? ownersIn(words) : defaults,
        excludes: pattern.startsWith('!'),
      };
      sections.set(name, [...(sections.get(name) ?? []), rule]);
    }
  }
  return (file) =>
    unique(
      [...sections.values()].flatMap((rules) => {
        const matching = rules.filter(({ matches }) => matches(gitPrefix + file));
        return matching.some(({ excludes }) => excludes) ? [] : (matching.at(-1)?.owners ?? []);
      }),
    );
}

/** On GitHub, a slash within a pattern ties it to the top, as in `.gitignore`. On GitLab, only a leading one does. */
function globsOf(pattern: string, isGitlab: boolean): string[] {
  const isAtTop = pattern.startsWith('/') || (!isGitlab && /\/./.test(pattern));
  const glob = `${isAtTop ? '' : '**/'}${pattern.replace(/^\/|\/$/g, '').replace(/[()]/g, '\\$&')}`;
  if (pattern.endsWith('/')) return [glob ? `${glob}/**` : '**'];
  return pattern.endsWith('/*') ? [glob] : [glob, `${glob}/**`];
}
