export * from './browser.mjs';
export * from './reports';
export * from './sample-report';
export * from './temporary';
export * from './test-workspace';
export * from './toolchains';
