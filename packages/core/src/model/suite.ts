/** One way in which the workspace runs tests. It is JSON, goes into cache keys, and holds no absolute path. */
export interface Suite {
  /** The target or script that runs it, or else the file that shows it. */
  name: string;
  /** Its runner's name in the registry. */
  runner: string;
  /** Where it was found, such as `package.json#scripts.test`, relative to the project. */
  source: string;
  /** The folder that it runs in, relative to the workspace. That does not decide what it measures. */
  cwd: string;
  /** Relative to the workspace. */
  configFile?: string;
  /** Steps of its script that build or generate what the tests load, as shell text. */
  before: string[];
  /** What stands in front of the runner, such as `dotenv --`, as shell text. */
  launcher: string[];
  /** The user's own `node <flags> <script>`, which takes the place of the runner's binary, as shell text. */
  start?: string;
  /** The user's own arguments, as shell text, less those that ours replace. */
  args: string[];
  /** Whatever else its runner wants to keep of the command. */
  options?: Record<string, string | string[]>;
  env: Record<string, string>;
  dependsOn: string[];
  /** Workspace-relative globs of what its target reads outside the project. */
  inputs: string[];
  /** Names of the variables, and commands whose output, its target has in its cache key. */
  envInputs: string[];
  runtimeInputs: string[];
  /** For a root config over many projects: the folder whose tests run, less the projects nested in it. */
  cut?: { root: string; except: string[] };
  /** Why its command cannot be read with certainty. Running such a suite is an error. */
  problem?: string;
}
