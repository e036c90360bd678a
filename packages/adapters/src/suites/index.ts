export { runnerOf, testRunners } from '../test-runners/registry';
export { combineResults } from './combine';
export { findSuites, type SuiteChoice } from './find';
export { canSelect, findInstallProblem, keyOfSuites, shownCommand } from './needs';
export { hasFailed, hasRun, runSuite, type SuiteOptions, type SuiteResult } from './run';
export { namesUnitTests } from '../test-runners/names';
export { withRetries } from './retry';
export { trial } from './trial';
