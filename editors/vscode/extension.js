// Starts each folder's own `codedecay lsp`. VS Code activates it only in a trusted workspace.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

const PROGRAMS = ['nx', 'cli'].map((name) => `node_modules/@codedecay/${name}/dist/cli.js`);
const ICONS = { checking: 'sync~spin', passed: 'check', failed: 'error' };
/** Each class has a shape as well as a colour. */
const MARKS = {
  proven: '<path d="M3 8l3 4 7-8" fill="none" stroke="#3fa564" stroke-width="2"/>',
  weak: '<path d="M8 3l6 10H2z" fill="#d9a023"/>',
  uncovered: '<path d="M4 4l8 8M12 4l-8 8" stroke="#e5484d" stroke-width="2"/>',
};

const clients = [];

exports.activate = ({ subscriptions }) => {
  const marks = Object.entries(MARKS).map(([name, shape]) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${shape}</svg>`;
    const gutterIconPath = vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`);
    return [name, vscode.window.createTextEditorDecorationType({ gutterIconPath, gutterIconSize: '70%' })];
  });

  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    const program = PROGRAMS.map((path) => join(folder.uri.fsPath, path)).find(existsSync);
    const bar = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
    Object.assign(bar, {
      command: 'workbench.actions.view.problems',
      text: '$(warning) CodeDecay is not installed',
    }).show();
    subscriptions.push(bar);
    if (!program) continue;

    let files = new Map();
    const draw = () => {
      for (const editor of vscode.window.visibleTextEditors) {
        const { uri, isDirty } = editor.document;
        // The lines are those of the saved text.
        if (isDirty || vscode.workspace.getWorkspaceFolder(uri) !== folder) continue;
        for (const [name, mark] of marks)
          editor.setDecorations(
            mark,
            (files.get(uri.fsPath)?.[name] ?? []).map((line) => new vscode.Range(line - 1, 0, line - 1, 0)),
          );
      }
    };
    const client = clientFor(folder, program);
    client.onNotification('codedecay/status', (status) => {
      Object.assign(bar, { text: `$(${ICONS[status.state]}) ${status.text}`, tooltip: status.detail });
      if (status.state === 'checking') return;
      files = new Map(
        Object.entries(status.files ?? {}).map(([uri, lines]) => [vscode.Uri.parse(uri).fsPath, lines]),
      );
      draw();
    });
    subscriptions.push(vscode.window.onDidChangeVisibleTextEditors(draw));
    clients.push(client);
    void client.start();
  }
};

function clientFor(folder, program) {
  const base = vscode.workspace.getConfiguration('codedecay', folder).get('base');
  const args = [program, 'lsp', '--stdio', ...(base ? ['--base', base] : [])];
  // The tests need the user's own Node, and not the editor's.
  const server = { command: 'node', args, options: { cwd: folder.uri.fsPath } };
  async function executeCommand(command, given, next) {
    if (!command.startsWith('codedecay.accept')) return next(command, given);
    const reason = await vscode.window.showInputBox({
      prompt: 'Why does this gap need no test? A reviewer will read it.',
    });
    return reason && next(command, [...given, reason]);
  }
  return new LanguageClient('codedecay', 'CodeDecay', server, {
    documentSelector: [{ scheme: 'file', pattern: `${folder.uri.fsPath}/**` }],
    workspaceFolder: folder,
    // The commands of two servers would clash under one name.
    initializationOptions: { commandSuffix: `.${folder.index}` },
    middleware: { executeCommand },
  });
}

exports.deactivate = () => Promise.all(clients.map((client) => client.stop()));
