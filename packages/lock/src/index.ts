export * from './describe';
export * from './jobs';
export { lockRequestSchema, type LockRequest } from './request';
