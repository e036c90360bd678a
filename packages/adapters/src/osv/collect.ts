import { listSome, plural, splitLines, unique, type CommandResult, type Failure } from '@codedecay/core';
import type { CollectContext, Collected } from '../adapter';
import { readOsv } from '../formats/osv';
import { runScanner, unexplainedExit, withNotice } from '../formats/scanner-run';
import { INSTALL } from './detect';
import type { OsvPlan } from './plan';

const NO_SOURCES_EXIT = 128;
const NO_PACKAGES = 'OSV-Scanner found no package to check. Commit a lockfile, or turn the check off.';
const DOWNLOAD =
  'osv-scanner scan source --offline-vulnerabilities --download-offline-databases --recursive .';

export function collectOsv(context: CollectContext<OsvPlan>): Promise<Collected> {
  return withNotice(context.plan.network, async () => {
    const { report, run, reports } = await runScanner(context, {
      program: 'osv-scanner',
      install: INSTALL,
      read: (path) => readOsv(path, context.resolve),
      explain: ({ exitCode }) => (exitCode === NO_SOURCES_EXIT ? NO_PACKAGES : undefined),
    });
    const { packageCount, sourceCount } = report;
    const findings = report.findings.filter(({ file }) => !file || context.owns(file));
    const listsAll = context.plan.command.includes('--all-packages');
    const isEmpty = packageCount === 0 && (listsAll || run.stderr.includes('No package sources found'));

    const failure: Failure | undefined =
      partialScan(run) ??
      unexplainedExit(run, report.findings.length) ??
      (isEmpty ? { status: 'error', mode: 'no-evidence', message: NO_PACKAGES } : undefined);
    if (failure) return { failure, reports, findings: findings.length > 0 ? findings : undefined };
    const checked = `${plural(packageCount, 'package')} in ${plural(sourceCount, 'file')} checked.`;
    return { findings, reports, summary: listsAll ? checked : undefined };
  });
}

/** The report says nothing of these, and with any finding the exit code is 1 in spite of them. */
function partialScan({ stderr }: CommandResult): Failure | undefined {
  const lines = splitLines(stderr);
  const ecosystems = unique(
    lines.flatMap((line) => /^could not load db for (.+?) ecosystem/.exec(line)?.[1] ?? []),
  );
  if (ecosystems.length > 0) {
    const message = `There is no local database for ${ecosystems.join(', ')}. Download it with "${DOWNLOAD}", or set offline: false.`;
    return { status: 'error', mode: 'missing-config', message };
  }
  const unread = lines.filter((line) => line.startsWith('Error during extraction'));
  if (unread.length === 0) return undefined;
  const message = `OSV-Scanner could not read every lockfile (${listSome(unread)}). Mend or remove it.`;
  return { status: 'error', mode: 'internal-error', message };
}
