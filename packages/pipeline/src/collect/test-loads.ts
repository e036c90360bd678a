import { isDocs, isScript, lazy, memoize, ownerFinder, roleOf, unique } from '@codedecay/core';
import type { CheckSpec, Folder, Project, Suite } from '@codedecay/core';
import { dependencyFinder } from '../workspace/graph';
import { LoadGraph } from '../workspace/load-graph';
import { LOCKFILES, mayBeRead } from '../workspace/unowned';
import { harnessOf } from './harness';

/** The files of the checks' projects and their dependencies, and those of no project. Docs apart. */
export function filesReadBy(checks: CheckSpec[], projects: Project[], workspace: Folder): string[] {
  const [dependenciesOf, ownerOf] = [dependencyFinder(projects), ownerFinder(projects)];
  const names = new Set(checks.flatMap(({ project }) => [project, ...dependenciesOf(project)]));
  const readsAll = checks.some(({ root }) => root === '.');
  return workspace.files().filter((file) => {
    const owner = ownerOf(file);
    const isAtTop = !owner || owner.root === '.';
    const isRead = isAtTop
      ? mayBeRead(file) || LOCKFILES.includes(file) || file.endsWith('.md')
      : readsAll || names.has(owner.name);
    return isRead && !isDocs(file);
  });
}

/** Which files the test files of some suites depend on. */
export class TestLoads {
  private readonly graph: LoadGraph;
  private readonly roleOf: (file: string) => string;

  readonly testFiles = lazy(() => unique([...this.ran, ...this.files.filter((file) => this.isTest(file))]));
  private readonly imported = lazy(
    () => new Set(this.testFiles().flatMap((file) => [...this.graph.closureOf(file).files])),
  );

  private readonly harness = lazy(() => {
    const all = this.files.filter((file) => isScript(file) && !this.isTest(file));
    const support = all.filter((file) => this.roleOf(file) === 'support');
    const isImportedByTest = (file: string) => this.imported().has(file);
    return memoize(harnessOf(this.suites, { all, support, isImportedByTest }, this.workspace, this.graph));
  });

  constructor(
    private readonly workspace: Folder,
    projects: Project[],
    private readonly suites: Suite[],
    /** All files that the suites may read. */
    private readonly files: string[],
    /** The test files that a run has shown, whatever their names. */
    private readonly ran: string[],
  ) {
    const ownerOf = ownerFinder(projects);
    this.graph = new LoadGraph(workspace, projects);
    this.roleOf = (file) => roleOf(file, ownerOf(file)?.root ?? '.').role;
  }

  isTest(file: string): boolean {
    return this.ran.includes(file) || (this.roleOf(file) === 'test' && !/(\.snap|conftest\.py)$/.test(file));
  }

  /** Whether only tests and their helpers can load a file. */
  isTestCode(file: string): boolean {
    return this.isTest(file) || this.roleOf(file) === 'support';
  }

  /** Whether a file may matter to a test that does not import it. */
  reachesAll(file: string): boolean {
    if (this.isTest(file)) return false;
    if (!isScript(file) || !['source', 'support'].includes(this.roleOf(file))) return true;
    return this.harness()(file);
  }

  /** With `knowsAll`, each test file is known and runs by itself. Only then can a helper be followed. */
  testsThatLoad(files: string[], knowsAll: boolean): string[] | undefined {
    const [tests, helpers] = [
      files.filter((file) => this.isTest(file)),
      files.filter((file) => !this.isTest(file)),
    ];
    if (helpers.some((file) => !knowsAll || this.reachesAll(file))) return undefined;
    const loads = (test: string) =>
      helpers.some((file) => this.mayLoad(test, file)) ||
      tests.some((file) => this.graph.closureOf(test).files.has(file));
    return unique([...tests, ...this.testFiles().filter(loads)]);
  }

  mayLoad(testFile: string, file: string): boolean {
    return !isScript(testFile) || this.graph.closureOf(testFile).mayLoad(file) || this.reachesAll(file);
  }
}
