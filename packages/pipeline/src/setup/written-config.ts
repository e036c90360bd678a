import { CONFIG_FILES, type Folder, type MissingKey } from '@codedecay/core';
import { isSeq, parseDocument, type Document } from 'yaml';
import { POLICIES } from './first-config';

/** The config as it is written, without defaults. Nothing comes back where there is none that parses. */
export function writtenConfig(workspace: Folder): Document | undefined {
  const text = CONFIG_FILES.map((file) => workspace.read(file)).find((one) => one !== undefined);
  const document = text === undefined ? undefined : parseDocument(text);
  return document?.errors.length === 0 ? document : undefined;
}

export function excludedBy(config?: Document): string[] {
  const exclude = config?.getIn(['gate', 'exclude']);
  return (isSeq(exclude) ? exclude.toJSON() : [exclude ?? []].flat()).map(String);
}

/** The policies that `init` writes today, and that an older config leaves at their old defaults. */
export function missingKeys(config?: Document): MissingKey[] {
  // A tool's keys matter only where it is on. Coverage also says which suites there are.
  const isOn = ([section, tool, key]: string[]) =>
    !key || tool === 'coverage' || config?.getIn([section, tool]);
  return POLICIES.filter(({ path }) => config && isOn(path) && !config.hasIn(path)).map(
    ({ path, value, why }) => ({
      key: path.join('.'),
      value,
      effect: why,
    }),
  );
}
