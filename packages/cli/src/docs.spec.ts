import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { adapters, ARID_RULES, custom } from '@codedecay/adapters';
import { parseConfig } from '@codedecay/core';
import { configKeyOf, configSchema } from '@codedecay/pipeline';
import { testRunners } from '@codedecay/suites';
import { REPOSITORY } from '@codedecay/testing';
import { globSync } from 'tinyglobby';
import { WITH_TABLES, withTables } from '../../../scripts/docs/tables.mjs';

const read = (page) => readFileSync(join(REPOSITORY, page), 'utf8');
const PAGES = globSync(['*.md', 'docs/**/*.md', '!THIRD_PARTY_NOTICES.md'], { cwd: REPOSITORY });

/** The keys in the first column of the tables that are headed "Key". */
const keysIn = (text) =>
  [...text.matchAll(/^\| Key \|.*\n((?:\|.*\n)+)/gm)].flatMap(([, rows]) =>
    rows
      .split('\n')
      .flatMap((row) => [...(row.split('|')[1] ?? '').matchAll(/`(\w+)[\w.]*`/g)].map(([, key]) => key)),
  );
const sectionOf = (title) =>
  read('docs/config.md')
    .split(/^## /m)
    .find((section) => section.startsWith(title));
const sorted = (keys) => [...new Set(keys)].sort();
const { shape } = configSchema().in;

describe('the config reference', () => {
  it.each(['gate', 'report', 'lock', 'safety'])('has exactly the keys of %s', (name) =>
    expect(sorted(keysIn(sectionOf(`\`${name}\``)))).toEqual(sorted(Object.keys(shape[name].unwrap().shape))),
  );

  const common = keysIn(sectionOf('Keys of every check'));

  it('has exactly the keys that every check takes', () => {
    const [, entry] = shape.toolAdapters.unwrap().shape.undo.unwrap().in.options;
    const own = Object.keys(adapters.find(({ kind }) => kind === 'undo').settings);
    expect(sorted([...common, ...own])).toEqual(sorted(Object.keys(entry.shape)));
  });

  it.each([...adapters, custom].map((adapter) => [configKeyOf(adapter), adapter]))(
    'has exactly the keys of %s on its page',
    (_, { kind, settings }) =>
      expect(sorted([...common, ...keysIn(read(`docs/adapters/${kind}.md`))])).toEqual(
        sorted([...common, ...Object.keys(settings)]),
      ),
  );
});

it.each(WITH_TABLES)('has the tables of %s as the registries give them', (page) =>
  expect(read(page)).toBe(withTables(read(page), { adapters, testRunners, ARID_RULES })),
);

it('has only examples of the config that load without a warning', () => {
  const examples = PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```yaml\n([^]*?)^```/gm)].map(([, text]) => [text, page]),
  );
  expect(examples.length).toBeGreaterThan(10);
  expect(examples.flatMap(([text, page]) => parseConfig(text, page, configSchema()).warnings)).toEqual([]);
});

it('has no link that leads nowhere', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const dead = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(REPOSITORY, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(dead).toEqual([]);
});
