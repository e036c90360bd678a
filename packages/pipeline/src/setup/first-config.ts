import type { Folder } from '@codedecay/core';
import { Document, isMap, isScalar, stringify, visit } from 'yaml';
import type { ToolSections } from './entries-for';
import { printYaml } from './format';

/** Prettier's, which leaves comments out of the count. */
const LINE_WIDTH = 80;

const COMMENTS: Record<string, string> = {
  coverage: 'Tests must run this share of the changed lines',
  stryker: 'Tests must notice this share of the faults that are planted in them',
  mutation: 'Tests must notice this share of the faults that are planted in Python and Go',
  pit: 'Tests must notice this share of the faults that are planted in them',
  undo: 'Warns of an edit that can be undone without a test failing',
  exclude: 'Never judged: these have no tests, and nothing depends on them',
  allowCommands: 'Nothing runs unless this is true',
};

export function firstConfig(
  workspace: Folder,
  sections: ToolSections,
  exclude: string[],
  allowCommands: boolean,
): string {
  const document = new Document(
    {
      version: 1,
      ...sections,
      ...(exclude.length > 0 && { gate: { exclude } }),
      safety: { allowCommands },
    },
    { aliasDuplicateObjects: false },
  );
  const owner = workspace.installed('@codedecay/nx') || workspace.has('nx.json') ? 'nx' : 'cli';
  if (workspace.has('package.json'))
    document.commentBefore = ` yaml-language-server: $schema=../node_modules/@codedecay/${owner}/dist/schemas/config.schema.json`;

  for (const name of ['toolAdapters', 'gate', 'safety']) {
    const section = document.get(name, true);
    for (const { key, value } of isMap(section) ? section.items : []) {
      const name = String(isScalar(key) ? key.value : key);
      const comment = COMMENTS[name] ?? `Runs in each project that has ${name} set up`;
      const inOneLine = stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim();
      const isLong = `  ${name}: ${inOneLine}`.length > LINE_WIDTH;
      Object.assign(value as object, {
        [isLong ? 'commentBefore' : 'comment']: ` ${comment}`,
        flow: !isLong,
      });
    }
  }
  visit(document, {
    Scalar: (_, node) =>
      void (
        node.value === false &&
        !node.comment &&
        (node.comment = ' Not ready: "codedecay doctor" says why')
      ),
  });
  return printYaml(document);
}
