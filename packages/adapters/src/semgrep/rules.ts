import { unique, type Folder } from '@codedecay/core';

export const RULE_PLACES = ['.semgrep.yml', '.semgrep.yaml', '.semgrep', 'semgrep.yml', 'semgrep.yaml'];

const RULE_FILE_OR_FOLDER = /\.(ya?ml|jsonnet)$|^[^.]+$/;

/** The workspace's rules and then the project's own, relative to the workspace. */
export function findRules(folder: Folder): string[] {
  return unique([folder.workspace, folder]).flatMap((level) => {
    const place = RULE_PLACES.find((name) => level.has(name) && holdsRules(level, name));
    return place ? [level.relative(place)] : [];
  });
}

/** Whether Semgrep would fetch this `--config` from the network. */
export function isRemote(config: string): boolean {
  return /^auto$|^[pr]\/|:\/\//.test(config.trim());
}

/** Anything but a placeholder counts, so that broken rules reach Semgrep and fail there. */
function holdsRules(folder: Folder, name: string): boolean {
  const text = folder.read(name);
  if (text === undefined) return folder.at(folder.relative(name)).find(RULE_FILE_OR_FOLDER).length > 0;
  return !['', 'rules:', 'rules:[]'].includes(text.replace(/#.*|^---|\s/gm, ''));
}
