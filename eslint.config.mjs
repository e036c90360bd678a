import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import oneDirection from './scripts/lint/one-direction.mjs';

const local = { rules: { 'one-direction': oneDirection } };

const libraries = ['core', 'suites', 'trials', 'adapters', 'report', 'pipeline', 'runners', 'lock'];

/** What each package may import; docs/architecture.md gives the reasons. */
const layers = {
  core: [],
  suites: ['core'],
  trials: ['core', 'suites'],
  adapters: ['core', 'suites', 'trials'],
  report: ['core'],
  pipeline: ['core', 'suites', 'trials', 'adapters', 'report'],
  runners: ['core', 'pipeline'],
  lock: ['core', 'pipeline', 'runners'],
  nx: libraries,
  mcp: libraries,
  cli: [...libraries, 'mcp'],
};

/** The order of the folders inside a package. Each imports only those before it. */
const flows = {
  core: ['files', 'config', 'model', 'source', 'git', 'policy', 'process', 'workspace'],
  suites: ['formats', 'runners', 'find', 'run'],
  trials: ['copy', 'hook', 'trace', 'faults', 'lanes', 'memory', 'steps'],
  pipeline: ['workspace', 'change', 'audit', 'plan', 'collect', 'judge', 'run', 'agent', 'watch', 'setup'],
};

/** The judge is a pure function. */
const IMPURE = {
  regex: '^node:(?!path$)|/(read|evidence-file)$',
  message: 'The judge reads no disk. The run hands it what it needs.',
};

function importRules(name, ...more) {
  const allowed = layers[name];
  const patterns = [
    {
      group: ['@codedecay/*', ...allowed.map((layer) => `!@codedecay/${layer}`)],
      message: `${name} may import only: ${allowed.join(', ') || 'nothing of ours'}.`,
    },
    { regex: '^(\\.\\./)+[a-z]+/src/', message: 'Import another package by its name.' },
    name === 'nx'
      ? { regex: '^nx(/|$)|^@nx/devkit/(src|internal)', message: 'Use the public devkit only.' }
      : { regex: '^(nx(/|$)|@nx/)', message: 'Only packages/nx imports Nx.' },
    ...more,
  ];
  return { 'no-restricted-imports': ['error', { patterns }] };
}

export default defineConfig(
  { ignores: ['**/dist', '**/fixtures', '**/coverage/lcov-report', '.nx', 'e2e/workspaces', 'e2e/reports'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.jest } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { files: ['packages/report/**/*.inside.js'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.js', '**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: ['**/*.spec.ts', 'packages/testing/**'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  Object.keys(layers).map((name) => ({
    files: [`packages/${name}/src/**/*.ts`],
    ignores: ['**/*.spec.ts'],
    plugins: { local },
    rules: { ...importRules(name), 'local/one-direction': ['error', flows[name] ?? []] },
  })),
  {
    files: ['packages/pipeline/src/judge/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    rules: { ...importRules('pipeline', IMPURE), 'no-restricted-globals': ['error', 'process', 'Date'] },
  },
  {
    files: ['packages/adapters/src/*/*.ts'],
    ignores: ['**/*.spec.ts'],
    rules: importRules('adapters', {
      regex: '^\\.\\./(?!formats/|adapter$|find-reports$|frameworks$|install$|mutants$|reports$|scanner$)',
      message: "A tool's folder imports no other tool. Shared code lives in formats/ or src/ itself.",
    }),
  },
);
