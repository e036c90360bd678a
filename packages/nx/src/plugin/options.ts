/** `targetPrefix` renames every target; `executeTargetName`, `coverageTargetName` and so on rename one. */
export type PluginOptions = { targetPrefix?: string } & {
  [option: `${string}TargetName`]: string | undefined;
};

/** Gives the target's name for a check's kind, or for `plan`, `collect`, `execute`, `report` or `agent`. */
export type TargetNamer = (kind: string) => string;

export function targetNamer(options: PluginOptions = {}): TargetNamer {
  return (kind) => options[`${kind}TargetName`] ?? `${options.targetPrefix ?? 'codedecay'}-${kind}`;
}
