export * from './execute';
export * from './task-runner';
