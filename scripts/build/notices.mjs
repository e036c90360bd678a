import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Lists each package that the bundles hold, with its licence text. */
export function writeNotices(path, bundledFiles) {
  const folders = new Set(
    bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? `\n\n~~~\n${readFileSync(join(folder, file), 'utf8').trim()}\n~~~` : '';
    return `## ${name} ${version} (${license})${text}`;
  });
  writeFileSync(
    path,
    `${['# Third-party notices', 'This package bundles the following.', ...new Set(notices.sort())].join('\n\n')}\n`,
  );
}
