import { join } from 'node:path';
import { readOwnText, UsageError, type AcceptedGap, type Report } from '@codedecay/core';
import { openRun } from '@codedecay/report';
import { isSeq, parseDocument } from 'yaml';
import * as z from 'zod';
import { Anchors } from '../judge/gaps/anchor';
import { LATEST_FOLDER } from '../run/archive';
import { findGap } from '../run/find-gap';
import { ACCEPTED_FILE, parseAccepted } from '../workspace/accepted';
import { findWorkspaceRoot } from '../workspace/root';
import { openFolder } from '../workspace/workspace';
import { stagingEditor } from './edit';
import { printYaml } from './format';

const HEADER =
  '# Gaps that the team has decided to live with. "codedecay accept" writes the entries.\nversion: 1\n';

export interface AcceptOptions {
  cwd: string;
  reason: string;
  until?: string;
  /** Only this one of its faults, counted from 1. */
  fault?: number;
  /** By default, the latest. */
  report?: Report;
}

/** Records a gap of the latest report as accepted, and keeps the list's comments. */
export function accept(name: string, { cwd, reason, until, fault, ...given }: AcceptOptions): AcceptedGap {
  if (!reason.trim())
    throw new UsageError('Say with --reason why this gap needs no test. A reviewer will read it.');
  if (
    until !== undefined &&
    (!z.iso.date().safeParse(until).success || until < new Date().toISOString().slice(0, 10))
  )
    throw new UsageError(`--until takes today's or a later date as YYYY-MM-DD, and "${until}" is none.`);

  const root = findWorkspaceRoot(cwd);
  const report = given.report ?? openRun(join(root, LATEST_FOLDER)).report;
  if (!report.gaps)
    throw new UsageError('The latest report is from an older CodeDecay. Run the checks again.');
  const { id, project, file, line, message, record, faults: all } = findGap(report, name, { root, cwd });
  if (!record) throw new UsageError(`This cannot be accepted, and has to be mended: ${message}`);
  if (file && record.code && !new Anchors(readOwnText(join(root, file)) ?? '').find(record.code))
    throw new UsageError(`That code in ${file} has changed since the latest report. Run the checks again.`);

  const chosen = fault === undefined ? undefined : all[fault - 1];
  if (fault !== undefined && !chosen?.record)
    throw new UsageError(
      `This gap has no fault ${fault} that can be accepted by itself.${all.map((one, at) => `\n  ${at + 1}. ${one.message}`).join('')}`,
    );
  const faults = (chosen ? [chosen] : all.filter(({ isUnreached }) => !isUnreached)).map(
    (one) => one.message,
  );

  const editor = stagingEditor(openFolder(root));
  const text = editor.read(ACCEPTED_FILE) ?? '';
  const entries = parseAccepted(text);
  const document = parseDocument(
    parseDocument(text).has('version') ? text : `${text}\n${HEADER}`.trimStart(),
  );
  if (!isSeq(document.get('gaps', true)) || entries.length === 0)
    document.set('gaps', document.createNode([]));
  const names = chosen?.record ? [chosen.record] : record.covers;
  // Each fault keeps its own reason, so only an entry that this one holds whole is replaced.
  const at = entries.findIndex(
    (entry) => entry.id === id && entry.covers.every((one) => names.includes(one)),
  );
  const covers = document.createNode(names, { flow: true });
  const gap = chosen?.message ?? message;
  const entry = document.createNode({ id, file, gap, faults, reason, until, code: record.code, covers });
  document.setIn(['gaps', at < 0 ? entries.length : at], entry);
  editor.write(ACCEPTED_FILE, printYaml(document));
  editor.apply();
  return {
    id,
    project,
    file,
    line,
    message: gap,
    reason,
    until,
    faults: faults.length > 1 ? faults : undefined,
  };
}
