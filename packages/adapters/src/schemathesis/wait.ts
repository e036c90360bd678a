import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { CheckFailure, hasCode, messageOf } from '@codedecay/core';

const PAUSE_MS = 200;
/** What a proxy answers while the server behind it is starting. */
const NOT_READY = [502, 503, 504];
const UNREACHABLE = [
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'EADDRNOTAVAIL',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EPIPE',
  'ETIMEDOUT',
];

/** Waits until something answers HTTP at `baseUrl`. Redirects are not followed. */
export async function waitForServer(baseUrl: string, waitMs: number, cancel?: AbortSignal): Promise<void> {
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new CheckFailure(
      'missing-config',
      `baseUrl is "${baseUrl}". Write it as a URL that starts with http:// or https://.`,
    );
  }
  const deadline = AbortSignal.timeout(waitMs);
  const signal = cancel ? AbortSignal.any([deadline, cancel]) : deadline;
  let reason = 'no reply';
  while (!deadline.aborted) {
    if (cancel?.aborted) throw new CheckFailure('internal-error', 'It was cancelled.');
    try {
      const status = await statusAt(new URL(baseUrl), signal);
      if (!NOT_READY.includes(status)) return;
      reason = `status ${status}`;
    } catch (error) {
      if (signal.aborted) continue;
      // Something is there. Whether to trust its certificate is for Schemathesis's own settings to say.
      if (!hasCode(error, ...UNREACHABLE)) return;
      reason = messageOf(error) || 'connection refused';
    }
    await sleep(PAUSE_MS);
  }
  throw new CheckFailure(
    'no-evidence',
    `Nothing answered at ${baseUrl} within ${waitMs} ms (${reason}). Name the target that starts the API in dependsOn, or mend baseUrl, or raise waitMs.`,
  );
}

function statusAt(url: URL, signal: AbortSignal): Promise<number> {
  return new Promise((resolve, reject) => {
    const client = url.protocol === 'https:' ? https : http;
    const request = client.get(url, { signal, agent: false }, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    });
    request.on('error', reject);
  });
}
