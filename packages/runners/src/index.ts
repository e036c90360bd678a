export * from './choose';
export { prepare, servicesOf } from './direct';
export * from './execute';
export * from './from-files';
export * from './init';
export * from './task-runner';
export * from './turbo/steps';
export * from './watch';
