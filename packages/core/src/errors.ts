import type { FailureMode, Status } from './model/status';

export interface Failure {
  status: Exclude<Status, 'passed'>;
  mode: FailureMode;
  message: string;
}

/** The user has to mend something before any check can run: the config, a flag, the base. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** A check that ended without usable evidence. Adapters throw it, and it becomes the check's outcome. */
export class CheckFailure extends Error {
  override name = 'CheckFailure';

  constructor(
    readonly mode: FailureMode,
    message: string,
    readonly status: Exclude<Status, 'passed'> = 'error',
  ) {
    super(message);
  }

  static of({ mode, message, status }: Failure): CheckFailure {
    return new CheckFailure(mode, message, status);
  }

  get failure(): Failure {
    return { status: this.status, mode: this.mode, message: this.message };
  }
}

/** The same as a result, for a check that still has something to show. */
export function checkError(mode: FailureMode, message: string): Failure {
  return { status: 'error', mode, message };
}

/** A reader's complaint about its input. Whoever opened the file adds its name. */
export class FormatError extends Error {
  override name = 'FormatError';
}

export function messageOf(error: unknown): string {
  return hasProperty(error, 'message') ? String(error.message) : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return hasProperty(error, 'code') && codes.includes(String(error.code));
}

function hasProperty<Key extends string>(value: unknown, key: Key): value is Record<Key, unknown> {
  return typeof value === 'object' && value !== null && key in value;
}

/** The result, or nothing where the input is the user's and is at fault. */
export function unlessRefused<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
