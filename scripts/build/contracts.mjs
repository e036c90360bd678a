// What programs and editors read about the product: the JSON Schemas and the API's types.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { createGenerator } from 'ts-json-schema-generator';
import ts from 'typescript';

export async function writeSchemas(folder) {
  mkdirSync(folder, { recursive: true });
  const write = (name, schema) => writeFileSync(join(folder, name), `${JSON.stringify(schema, null, 2)}\n`);

  // Later versions add fields, so a consumer's validation must allow more than it knows.
  const source = { path: 'packages/core/src/model/report.ts', tsconfig: 'tsconfig.base.json' };
  write(
    'report.schema.json',
    createGenerator({ ...source, skipTypeCheck: true, additionalProperties: true }).createSchema('Report'),
  );

  const { configJsonSchema } = await loadSource(
    "export { configJsonSchema } from './packages/pipeline/src/workspace/config';",
    folder,
  );
  write('config.schema.json', configJsonSchema());
}

/** What a module of these contents exports from the source. It is bundled in `folder`, and removed again. */
export async function loadSource(contents, folder) {
  const outfile = join(folder, 'source.cjs');
  await build({
    stdin: { contents, resolveDir: '.' },
    absWorkingDir: process.cwd(),
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': '__filename', 'import.meta.dirname': '__dirname' },
  });
  const exported = createRequire(outfile)(outfile);
  rmSync(outfile);
  return exported;
}

const API_FILES = ['packages/cli/src/api.ts', 'packages/cli/src/harness.ts'];
const MODEL_FILES = ['status', 'report', 'doctor'].map((name) => `packages/core/src/model/${name}.ts`);

/** Joins the declarations of the few files that the API consists of. A general bundler takes a minute. */
export function writeTypes(path) {
  const declarationsOf = (file, isKept) => {
    const { outputText } = ts.transpileDeclaration(readFileSync(file, 'utf8'), { fileName: file });
    const source = ts.createSourceFile('api.d.ts', outputText, ts.ScriptTarget.Latest, true);
    return source.statements.filter(isKept).map((statement) => statement.getFullText().trim());
  };
  const isType = (node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
  const declarations = [
    ...MODEL_FILES.flatMap((file) => declarationsOf(file, isType)),
    ...declarationsOf('packages/core/src/errors.ts', (node) => node.name?.text === 'UsageError'),
    ...API_FILES.flatMap((file) =>
      declarationsOf(file, (node) => isType(node) || ts.isFunctionDeclaration(node)),
    ),
  ];
  writeFileSync(path, `${declarations.join('\n')}\n`);
}
