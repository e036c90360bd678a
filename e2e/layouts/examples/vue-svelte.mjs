// Components: a Vue script with compiler macros under Stryker's plugin, and Svelte beside it.
import assert from 'node:assert/strict';

const tag = (props, label) =>
  `<script>\nexport const tidy = (text) => text.trim();\n</script>\n\n<script setup>\nconst props = defineProps(${props});\nconst label = ${label};\n</script>\n\n<template>\n  <b>{{ label }}</b>\n</template>\n`;
const price = (cents) =>
  `<script>\n  let { euros } = $props();\n  const cents = ${cents};\n</script>\n\n<i>{cents}</i>\n`;
const rendersTag = (expected) =>
  `import { createSSRApp } from 'vue';\nimport { renderToString } from 'vue/server-renderer';\nimport Tag from './Tag.vue';\nit('renders', async () => expect(await renderToString(createSSRApp(Tag, { text: 'a' }))).toBe('<b>${expected}</b>'));\n`;
const rendersPrice = (expected) =>
  `import { render } from 'svelte/server';\nimport Price from './Price.svelte';\nit('renders', () => expect(render(Price, { props: { euros: 2 } }).body).toContain('${expected}'));\n`;

export default {
  files: {
    'package.json': {
      name: 'tags',
      type: 'module',
      scripts: { test: 'vitest run' },
      devDependencies: {
        vitest: '4.1.12',
        vite: '7',
        vue: '3',
        '@vitejs/plugin-vue': '6',
        svelte: '5',
        '@sveltejs/vite-plugin-svelte': '6',
      },
    },
    'vitest.config.js':
      "import vue from '@vitejs/plugin-vue';\nimport { svelte } from '@sveltejs/vite-plugin-svelte';\nexport default { plugins: [vue(), svelte()], test: { globals: true } };\n",
    'src/Tag.vue': tag('{ text: String }', 'props.text'),
    'src/tag.test.js': rendersTag('a'),
    'src/Price.svelte': price('euros * 100'),
    'src/price.test.js': rendersPrice('<i>200</i>'),
    'src/rates.js': 'export const ONE = 1;\n',
  },
  install: ['npm install'],
  edit: { file: 'src/Price.svelte', from: 'euros * 100', to: '100 * euros' },
  plant: {
    file: 'src/rates.js',
    text: 'export function levy(net) {\n  return net / 20;\n}\n',
    line: 'net / 20',
  },

  async more(repository) {
    const { report, output } = await repository
      .write({
        'src/Tag.vue': tag(
          "{ text: String, mark: { type: String, default: '!' } }",
          'props.text + props.mark',
        ),
        'src/tag.test.js': rendersTag('a!'),
        'src/Price.svelte': price('euros * 1000'),
        'src/price.test.js': rendersPrice('<i>'),
      })
      .gate();
    const classes = Object.fromEntries(
      report.change.files.map(({ file, proven, weak }) => [file, { proven, weak }]),
    );
    assert.deepEqual(
      classes,
      { 'src/Price.svelte': { proven: [], weak: [3] }, 'src/Tag.vue': { proven: [7], weak: [] } },
      output,
    );
  },
};
