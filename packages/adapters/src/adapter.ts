import type {
  AdapterSettings,
  CheckKey,
  CheckSpec,
  CommandResult,
  EvidenceKind,
  Failure,
  Folder,
  Mutant,
  MutationTargets,
  NamedCommand,
  Observations,
  Signal,
  Suite,
  Target,
} from '@codedecay/core';
import type { CommandOptions, FoundReport, Remedy } from '@codedecay/suites';
import type { Fault, HookedContext, TrialContext } from '@codedecay/trials';
import type * as z from 'zod';

/** Everything that CodeDecay knows about one tool. */
export interface Adapter<Shape extends z.ZodRawShape = z.ZodRawShape, Plan = unknown> {
  /** Its name in JSON and in its target's name. */
  kind: string;
  /** Its key under `toolAdapters`, where that differs from `kind`. */
  configKey?: string;
  name: string;
  evidenceKind: EvidenceKind;
  /** What `redteam` says that it does. */
  capabilities: string[];
  timeoutMs: number;
  /** What `doctor` says about the tool. */
  tool?: ToolInfo;
  /** What it does, for a check that needs no tool. */
  purpose?: string;
  /** Its own config keys. All become optional, and have no defaults, because entries are merged. */
  settings: Shape;
  /** Those of its keys that hold paths. They reach `plan` relative to the workspace. */
  pathSettings?: string[];
  /** What `init` writes for it where it is ready or, with `isAlwaysOn`, in any case. */
  starter?: { settings: Record<string, unknown>; isAlwaysOn?: boolean };
  /** It tries faults through trials, and so also reaches a project that only other projects' suites test. */
  plantsFaults?: boolean;
  /** It looks at the repository as a whole, so it is detected at the top and never per project. */
  workspaceOnly?: boolean;
  /** Reads files only, and as few as it can: it runs while the project graph is built. */
  detect?(folder: Folder, suites: Suite[]): Detection | undefined;
  /** Whether a top-level entry applies to a project. By default, wherever the tool is detected. */
  fits?(folder: Folder, suites: Suite[], settings: Settings<Shape>): boolean;
  /** Reads files only, and does not throw for a missing tool: that is for `collect` to report. */
  plan(context: PlanContext<Shape>): ToolPlan<Plan>;
  /** Starts work for `collect` that needs no other check to have run. Commands are allowed. */
  prepare?(key: CheckKey<Plan>, folder: Folder, lifetime: AbortSignal): void;
  /** Throws a `CheckFailure` where there is no usable evidence. Failed tests fail the check by themselves. */
  collect(context: CollectContext<Plan>): Promise<Collected>;
  /** The mutants inside the targets, for a `focused` plan, as faults that the engine can try. */
  faultsIn?(context: CollectContext<Plan>, targets: MutationTargets): Promise<MadeFault[]>;
}

export type MadeFault = Fault & { mutant: Mutant };

export type Settings<Shape extends z.ZodRawShape> = AdapterSettings & Partial<z.output<z.ZodObject<Shape>>>;

export interface ToolInfo {
  id: string;
  purpose: string;
  categories: string[];
  /** The npm packages that bring it, or its install commands by installer (`pipx`, `brew`, `manual`). */
  install: string[] | Record<string, string>;
  defaultCommand: string;
  evidence: string;
  docsUrl: string;
  license: string;
  mayUseNetwork: boolean;
}

export interface Detection {
  /** `needs-setup` is in use but lacks something; `recommended` is not in use, and would fit. */
  state: 'ready' | 'needs-setup' | 'recommended';
  reason: string;
  priority: 'high' | 'medium' | 'low';
  /** The exact command that installs what is missing. */
  install?: string;
  /** What `init --install` does about it. */
  remedy?: Remedy;
  /** The project's config entry, where `true` is not enough. Paths are relative to the project. */
  settings?: Record<string, unknown>;
  /** What was found, with the file that shows it relative to the project. */
  signals?: Signal[];
}

export type { CommandOptions, FoundReport, Remedy, Signal };
export { exitFailure, SCRATCH } from '@codedecay/suites';

export interface PlanContext<Shape extends z.ZodRawShape> {
  /** The project, or the top of the workspace for a workspace check. */
  folder: Folder;
  settings: Settings<Shape>;
  allowCommands: boolean;
  /** The project's targets, as far as they are known. */
  targets: Record<string, Target>;
  /** The ways in which the project's tests run. */
  suites: Suite[];
  /** The project has no suite and no entry of its own, so only other projects' tests can serve it. */
  borrowsSuites?: boolean;
}

export interface ToolPlan<Plan> {
  /** The command as shown to people. Write `SCRATCH` for the scratch folder. */
  command: string;
  /** It only reads reports, and `command` merely says so. */
  onlyReads?: boolean;
  /** For a list of commands or probes: each of them. */
  commands?: NamedCommand[];
  /** For the agent: which bundle it is handed. */
  handed?: Record<string, string>;
  /** Handed to `collect`, and part of the cache key: JSON, with no threshold and no absolute path. */
  plan: Plan;
  cache: boolean;
  /** Workspace-relative globs of what it reads outside the project and its dependencies. */
  inputs?: string[];
  dependsOn?: string[];
  /** Versions of the tool's packages, the tool itself first. */
  versions?: Record<string, string>;
  /** Prints the version of a tool that is no npm package. It runs once per run. */
  versionCommand?: string;
  /** The suites that it runs. It inherits their prerequisites, variables and inputs. */
  suites?: Suite[];
  /** It runs tests. Without `suites`, it inherits from the `test` target. */
  runsTests?: boolean;
  /** It never runs beside another check that uses a port. */
  usesPort?: boolean;
  /** How often a suite that fails is run again. */
  retries?: number;
  /** It wants `focus`. */
  focused?: boolean;
  /** It wants `edits`. */
  undoes?: boolean;
}

export interface CollectContext<Plan> extends HookedContext {
  check: CheckSpec<Plan>;
  plan: Plan;
  /** Its part of the change, for a check that is `focused` or `undoes`. */
  change: Pick<CheckKey, 'focus' | 'excluded' | 'addedTests' | 'edits'>;
  /** What it hands to the engine, to try faults or to borrow a copy. */
  engine: TrialContext;
  /** How many workers a tool may start, given the other checks that run beside it. */
  cores: number;
  /** As `run`, but a command that is blocked or does not finish is a result too. */
  tryRun(command: string, options?: CommandOptions): Promise<CommandResult>;
  /** Copies a file into the check's evidence, and returns its workspace-relative path there. */
  keepArtifact(absolutePath: string): string;
}

/** What a tool saw. With `failure`, the check fails and is not cached, but the rest is still shown. */
export type Collected = Observations & { failure?: Failure };

export function defineAdapter<Shape extends z.ZodRawShape, Plan>(
  adapter: Adapter<Shape, Plan>,
): Adapter<Shape, Plan> {
  return adapter;
}
