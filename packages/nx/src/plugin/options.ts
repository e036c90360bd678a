/** `targetPrefix` renames every target; `executeTargetName`, `coverageTargetName` and so on rename one. */
export type PluginOptions = { targetPrefix?: string } & {
  [option: `${string}TargetName`]: string | undefined;
};

/** Gives the target's name for a check's kind, or for `plan`, `collect`, `execute`, `report` or `agent`. */
export type TargetNamer = (kind: string) => string;

export function targetNamer(options: PluginOptions = {}): TargetNamer {
  return (kind) => options[`${kind}TargetName`] ?? `${options.targetPrefix ?? 'codedecay'}-${kind}`;
}

/** Tells a word of Nx's command line that names the gate's target. */
export function namesGate(nameOf: TargetNamer): (arg: string) => boolean {
  return (arg) => arg.split(/[\s,=:]/).includes(nameOf('execute'));
}
