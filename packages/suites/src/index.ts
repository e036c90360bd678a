export * from './context';
export { findSuites, type SuiteChoice } from './find/find';
export { readCoverageReports, type CoverageReading } from './formats/coverage-reports';
export { JUNIT, readJunit, toTestResults } from './formats/junit';
export { findJvmSource } from './formats/jvm-source';
export { headOf, readJsonReport, readReport } from './formats/report-file';
export { forEachElement, rootOf } from './formats/xml';
export { placeInside } from './inside';
export { combineResults } from './run/combine';
export { CHILD_COVERAGE } from './run/coverage';
export {
  canSelect,
  warmStepsOf,
  findInstallProblem,
  handCommand,
  keyOfSuites,
  shownCommand,
  shownCommands,
  mayHaveTests,
} from './run/needs';
export { withRetries } from './run/retry';
export { hasFailed, hasRun, runSuite, type SuiteOptions, type SuiteResult } from './run/run';
export { foldersAround, pathFrom } from './runners/jvm/build-tool';
export { placedTests } from './runners/listed-tests';
export { mavenInputs, mavenProgram, readPom } from './runners/maven/build';
export { namesUnitTests } from './runners/names';
export { runnerOf, testRunners } from './runners/registry';
export type * from './runners/warm';
