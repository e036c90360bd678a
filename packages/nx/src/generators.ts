export { ciWorkflow } from './generators/ci-workflow';
export { configuration } from './generators/configuration';
export { doctor } from './generators/doctor';
export { init } from './generators/init';
