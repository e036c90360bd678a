import { didRun, fileKindOf, outlineOf, splitLines, type BaseFile } from '@codedecay/core';
import { actsOnOldTests, compareTests, keptBy } from '../change/test-edits';
import { collectReplay } from '../collect/replay';
import { planReplays } from '../plan/replay';
import type { Bench, Candidate, Control } from './bench';

/** The working tree's versions of those of the candidate's files whose edit may weaken a test. */
export function filesAtRisk({ workspace }: Bench, { overlay }: Candidate): BaseFile[] {
  return Object.entries(overlay).flatMap(([file, content]): BaseFile[] => {
    const [text, after] = [workspace.folder.read(file), String(content)];
    if (text === undefined) return actsOnOldTests(file, after) ? [{ file }] : [];
    const edit = compareTests(file, text, after);
    return edit.onlyAdds ? [] : [{ file, text, ...keptBy(edit) }];
  });
}

/** Replays the working tree's tests against the candidate's, of which `today` is the whole run with coverage. */
export async function findLoss(
  bench: Bench,
  candidate: Candidate,
  baseFiles: BaseFile[],
  today: Control,
): Promise<string | undefined> {
  const { workspace, plan } = bench;
  const check = planReplays(plan.checks, { ...plan.config.gate, lost: 'fail' }).find(
    ({ project }) => project === candidate.check.project,
  );
  const rewritten = baseFiles.find(
    ({ file, text = '', keepsExpectations }) =>
      !keepsExpectations && !keepsLines(text, String(candidate.overlay[file])),
  );
  if (rewritten && !check?.mutation)
    return `It rewrites lines of ${rewritten.file}, and without mutation testing nothing shows that those tests are as strong as before. Only add lines.`;
  if (!check) return undefined;

  const { replay } = await collectReplay({
    ...bench.contextFor({ check, baseFiles }),
    overlay: candidate.overlay,
    baseline: () => today,
  });
  for (const [file, before] of Object.entries(replay?.covered ?? {}).filter(
    ([one]) => fileKindOf(one, check.root) === 'source',
  )) {
    const [now, outline] = [today.coverage?.files[file], outlineOf(file, workspace.folder.read(file) ?? '')];
    const line = [...outline.code].find(
      (one) => didRun(before, outline, one) && !(now && didRun(now, outline, one)),
    );
    if (line)
      return `The old tests ran ${file}:${line}, and with this edit none does. Leave the old tests as they are.`;
  }
  const [lost] = replay?.killedOnlyBefore ?? [];
  return (
    lost &&
    `The old tests noticed a fault at ${lost.file}:${lost.line}, and with this edit none does. Leave the old tests as they are.`
  );
}

/** Imports may gain names. */
function keepsLines(before: string, after: string): boolean {
  const pending = splitLines(before).filter(
    (line) => line.trim() && !/^\s*(import|from)\b|\brequire\(/.test(line),
  );
  for (const line of splitLines(after)) if (line === pending[0]) pending.shift();
  return pending.length === 0;
}
