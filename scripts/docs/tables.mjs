// The tables of the README and the manual that are made from the registries.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const LANGUAGES = { javascript: 'JavaScript, TypeScript', python: 'Python', go: 'Go', jvm: 'Java, Kotlin' };

/** The README begins with these, in its own words. */
const MAIN_CHECKS = ['coverage', 'stryker', 'undo'];

export const WITH_TABLES = ['README.md', 'docs/adapters/stryker.md'];

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** A page with each marked table made anew. A runner or a tool without a page is an error. */
export function withTables(page, { adapters, testRunners, ARID_RULES }) {
  function link(title, page) {
    if (!existsSync(join(import.meta.dirname, '../..', page)))
      throw new Error(`${title} has no page. Write ${page}.`);
    return `[${title}](${page})`;
  }
  const tables = {
    arid: table(
      ['Rule', 'What gets no mutants', 'Example'],
      ARID_RULES.map(({ name, says, example }) => [`\`${name}\``, says, `\`${example}\``]),
    ),
    runners: table(
      ['Language', 'Test runners that need no set-up'],
      Object.entries(LANGUAGES).map(([language, name]) => [
        name,
        testRunners
          .filter(({ languages }) => languages.includes(language))
          .map((runner) => link(runner.title, `docs/runners/${runner.name}.md`))
          .join(', '),
      ]),
    ),
    tools: table(
      ['Check', 'What it does'],
      adapters.flatMap(({ name, kind, tool, purpose = tool?.purpose }) =>
        purpose && !MAIN_CHECKS.includes(kind) ? [[link(name, `docs/adapters/${kind}.md`), purpose]] : [],
      ),
    ),
  };
  return page.replace(
    /(<!-- (\w+) -->\n)[^]*?(<!-- \/\2 -->)/g,
    (_, start, name, end) => `${start}\n${tables[name]}\n\n${end}`,
  );
}
