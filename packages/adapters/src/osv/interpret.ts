import {
  checkError,
  listSome,
  plural,
  splitLines,
  unique,
  type CommandResult,
  type Failure,
} from '@codedecay/core';
import type { readOsv } from '../formats/osv';
import type { Scan, ScannerContext } from '../scanner';

const NO_SOURCES_EXIT = 128;
const NO_PACKAGES = 'OSV-Scanner found no package to check. Commit a lockfile, or turn the check off.';
const DOWNLOAD =
  'osv-scanner scan source --offline-vulnerabilities --download-offline-databases --recursive .';

export function interpretOsv(
  { findings, packageCount, sourceCount }: ReturnType<typeof readOsv>,
  run: CommandResult,
  { plan }: ScannerContext,
): Scan {
  const listsAll = plan.command.includes('--all-packages');
  const isEmpty = packageCount === 0 && (listsAll || run.stderr.includes('No package sources found'));
  const checked = `${plural(packageCount, 'package')} in ${plural(sourceCount, 'file')} checked.`;
  return {
    findings,
    failure: partialScan(run),
    nothingChecked: isEmpty ? NO_PACKAGES : undefined,
    summary: listsAll ? checked : undefined,
  };
}

export function explainOsv({ exitCode }: CommandResult): string | undefined {
  return exitCode === NO_SOURCES_EXIT ? NO_PACKAGES : undefined;
}

/** The report says nothing of these, and with any finding the exit code is 1 in spite of them. */
function partialScan({ stderr }: CommandResult): Failure | undefined {
  const lines = splitLines(stderr);
  const ecosystems = unique(
    lines.flatMap((line) => /^could not load db for (.+?) ecosystem/.exec(line)?.[1] ?? []),
  );
  if (ecosystems.length > 0) {
    const message = `There is no local database for ${ecosystems.join(', ')}. Download it with "${DOWNLOAD}", or set offline: false.`;
    return checkError('missing-config', message);
  }
  const unread = lines.filter((line) => line.startsWith('Error during extraction'));
  if (unread.length === 0) return undefined;
  const message = `OSV-Scanner could not read every lockfile (${listSome(unread)}). Mend or remove it.`;
  return checkError('internal-error', message);
}
