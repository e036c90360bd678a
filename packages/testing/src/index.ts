export * from './reports';
export * from './temporary';
export * from './test-workspace';
