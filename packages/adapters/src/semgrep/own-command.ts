import { isAbsolute } from 'node:path';
import { parseCommands, relativeInside, type Folder } from '@codedecay/core';
import { isRemote } from './rules';

/** Also as `uvx semgrep@1.2` or `.venv/bin/semgrep`. */
const PROGRAM = /(^|\/)(o|py)?semgrep([@=:][^/]*)?$/;
/** Semgrep takes these for names in its registry, even where such a folder exists. */
const REGISTRY_NAME = /^(s\/|(r2c|policy|code|secrets|supply-chain)$)/;

/**
 * The workspace's files from which the user's own command takes its rules. Rules from anywhere else, such
 * as the network or a variable, change while no file does, so a result with them must not be cached.
 */
export function rulesOfCommand(command: string, folder: Folder): { paths: string[]; areAllKnown: boolean } {
  const paths = configsOf(command).map((config) => config && pathOf(config, folder));
  return { paths: paths.flatMap((path) => path || []), areAllKnown: paths.every(Boolean) };
}

/** `undefined` stands for rules that the line does not spell out. */
function configsOf(line: string): (string | undefined)[] {
  const commands = parseCommands(line);
  if ('error' in commands) return [undefined];
  return commands.flatMap(({ words }) => {
    const values = words.map(({ value }) => value);
    // A word may be a line of its own, as after `sh -c`.
    const nested = values.filter((value) => value !== line && /semgrep\s|--config\s/.test(value));
    const start = values.findIndex((value) => PROGRAM.test(value));
    const args = words.slice(start + 1);
    // A script may pass `--config` on, but its short flags are its own.
    const flag = start < 0 ? /^--config(?:=|$)(.*)/ : /^(?:--config(?:=|$)|-[cf]=?)(.*)/;
    const configs = args.flatMap((word, at) => {
      const match = flag.exec(word.value);
      if (!match) return [];
      const holder = match[1] ? word : args[at + 1];
      return [holder?.isDynamic ? undefined : match[1] || holder?.value];
    });
    const usesRegistry = start >= 0 && (configs.length === 0 || values.includes('ci'));
    return [...configs, ...(usesRegistry ? [undefined] : []), ...nested.flatMap(configsOf)];
  });
}

function pathOf(config: string, folder: Folder): string | undefined {
  if (isRemote(config) || REGISTRY_NAME.test(config)) return undefined;
  const path = relativeInside(folder.workspaceRoot, isAbsolute(config) ? config : folder.path(config));
  // A path that is not there is relative to some other folder, or is made by the command.
  return path && folder.workspace.has(`./${path}`) ? path : undefined;
}
