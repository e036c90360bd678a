import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  groupBy,
  messageOf,
  relativeInside,
  VERSION,
  writeAtomically,
  type Gap,
  type Report,
} from '@codedecay/core';
import { accept, findWorkspaceRoot } from '@codedecay/pipeline';
import { gapsOf } from '@codedecay/report';
import { watch } from '@codedecay/runners';
import {
  createConnection,
  TextDocumentSyncKind,
  type CodeAction,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { diagnosticOf, hoverOf, linesOfGap, statusOf, type Status } from './views';

/** The protocol has no way to ask for text. An editor that can ask passes the reason along. */
const REASONS = ['No test can notice this.', 'This code is about to be removed.', 'It is tested by hand.'];

/** The loop of `watch` as a language server on standard input and output. */
export async function serve(
  { cwd, base }: { cwd: string; base?: string },
  signal: AbortSignal,
): Promise<void> {
  const connection = createConnection(process.stdin, process.stdout);
  const stopped = new AbortController();
  let [root, report, watching]: [string, Report?, Promise<unknown>?] = [cwd];
  let [openTest, acceptGap] = ['codedecay.openTest', 'codedecay.accept'];
  let shown = new Map<string, Gap[]>();
  const uriOf = (file: string) => pathToFileURL(join(root, file)).href;
  const tell = (status: Status) => void connection.sendNotification('codedecay/status', status);

  function gapsAt(uri: string, from: number, to = from): Gap[] {
    const gaps = uri.startsWith('file:') ? shown.get(relativeInside(root, fileURLToPath(uri)) ?? '') : [];
    return (gaps ?? []).filter((gap) => linesOfGap(gap)[0] <= to + 1 && from + 1 <= linesOfGap(gap)[1]);
  }

  function publish(latest: Report, isFinal: boolean): void {
    const config = relativeInside(root, latest.configSource ?? join(root, 'package.json')) ?? '';
    const byFile = groupBy(gapsOf(latest), ({ file = config }) => file);
    for (const file of new Set([...shown.keys(), ...byFile.keys()]))
      void connection.sendDiagnostics({
        uri: uriOf(file),
        diagnostics: byFile.get(file)?.map(diagnosticOf) ?? [],
      });
    [report, shown] = [latest, byFile];
    if (isFinal) tell(statusOf(latest, uriOf));
  }

  connection.onInitialize(({ rootUri, initializationOptions }) => {
    const suffix: string = initializationOptions?.commandSuffix ?? '';
    [openTest, acceptGap] = [openTest + suffix, acceptGap + suffix];
    root = findWorkspaceRoot(cwd === '.' && rootUri?.startsWith('file:') ? fileURLToPath(rootUri) : cwd);
    const capabilities: ServerCapabilities = {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.None },
      ...{
        hoverProvider: true,
        codeActionProvider: true,
        executeCommandProvider: { commands: [openTest, acceptGap] },
      },
    };
    return { capabilities, serverInfo: { name: 'CodeDecay', version: VERSION } };
  });

  connection.onInitialized(() => {
    const onProblem = (detail: string) => {
      tell({ state: 'failed', text: 'CodeDecay could not finish', detail });
      connection.console.error(detail);
    };
    const onBegin = () => tell({ state: 'checking', text: 'CodeDecay' });
    watching = watch(
      { cwd: root, base, signal: AbortSignal.any([signal, stopped.signal]) },
      { onBegin, onProblem, onReport: publish },
    ).catch((error: unknown) => onProblem(messageOf(error)));
  });

  connection.onHover(({ textDocument, position }) => {
    const value = gapsAt(textDocument.uri, position.line).map(hoverOf).join('\n\n---\n\n');
    return value ? { contents: { kind: 'markdown', value } } : null;
  });

  connection.onCodeAction(({ textDocument, range }) =>
    gapsAt(textDocument.uri, range.start.line, range.end.line).flatMap((gap): CodeAction[] => {
      const action = (title: string, command: string): CodeAction => ({
        ...{ title, kind: 'quickfix', diagnostics: [diagnosticOf(gap)] },
        command: { title, command, arguments: [gap.id] },
      });
      return [
        ...(gap.testFile
          ? [action(`${gap.isNewTestFile ? 'Create' : 'Open'} ${gap.testFile}`, openTest)]
          : []),
        ...(gap.record ? [action('Accept this gap, with a reason…', acceptGap)] : []),
      ];
    }),
  );

  connection.onExecuteCommand(async ({ command, arguments: [id, given] = [] }) => {
    const gap = [...shown.values()].flat().find((one) => one.id === id);
    if (!gap) throw new Error('That gap is no longer there.');
    if (command === openTest && gap.testFile) {
      if (!existsSync(join(root, gap.testFile))) writeAtomically(join(root, gap.testFile), '');
      return connection.window.showDocument({ uri: uriOf(gap.testFile), takeFocus: true });
    }
    const ask = () =>
      connection.window.showInformationMessage(
        'Why does this gap need no test?',
        ...REASONS.map((title) => ({ title })),
      );
    const reason = typeof given === 'string' ? given : (await ask())?.title;
    return reason === undefined ? null : accept(gap.id, { cwd: root, reason, report });
  });

  const stop = async () => {
    stopped.abort();
    await watching;
  };
  connection.onShutdown(stop);
  connection.listen();
  // The library ends the process when its client has gone, and the copies and runners go with it.
  await once(signal, 'abort');
  await stop();
  connection.dispose();
  process.stdin.destroy();
}
