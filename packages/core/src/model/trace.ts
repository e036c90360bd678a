/** What some tests were seen to depend on. Files are given by their place in the trace's `files`. */
export interface Dependencies {
  loads: number[];
  /** Files and folders that were read, or looked for. */
  reads: number[];
  /** Something ran that the hook cannot follow, such as a program other than Node. */
  isPartial?: boolean;
  /** They take a fixed port, or talk to a server that they did not start. */
  isShared?: boolean;
  /** They run outside Node, as in a browser or in workerd. */
  isElsewhere?: boolean;
}

/** What a run of a suite depended on, as far as it can be checked again. Paths start at the workspace. */
export interface Inputs {
  /** One that ends in `/*` or `/**` stands for a folder's listing. */
  files: string[];
  /** For each of `files`, a digest of what was there. Empty for one that the run has built itself. */
  digests: string[];
  /** A digest of the variables that those files name. */
  variables: string;
}

/** What one run of a suite did. */
export interface Trace extends Inputs {
  /** By test file. Empty where the runner's test files share their modules. */
  tests: Record<string, Dependencies>;
  /** What holds for every test: configs, set-up files and the runner's own processes. */
  common: Dependencies;
  /** What compilers and the runner have read. Which of these they read depends on their caches. */
  settings: number[];
  /** The modules that its config is made of, where the runner tells. */
  configs: string[];
  /** Test files that only a compiler checks. */
  typeTests: string[];
  /** Digests of what the tests did outside their own folders. A fault may do the same, and no more. */
  allowed: string[];
}
