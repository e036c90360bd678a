import { EventEmitter, on } from 'node:events';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { leftoversIn } from '../lab/leftovers.mjs';
import { scenario, startOver } from '../lab/scenario.mjs';
import { shippingIn, TESTS } from '../lab/shipping.mjs';

scenario('the language server', ['turbo', 'vitest'], (context) => {
  it('shows a gap, explains it, accepts it, and leaves nothing when its client dies', async () => {
    const shipping = shippingIn(context.vitest, context.extension);
    const sandbox = (await startOver(context.sandbox)).write(
      shipping.files(TESTS.paid, TESTS.free.replace('5000', '6000')),
    );
    const server = sandbox.start(
      'exec codedecay lsp --stdio --base main',
      {},
      { stdin: 'pipe', buffer: false, all: false },
    );
    const [client, events] = [createMessageConnection(server.stdout, server.stdin), new EventEmitter()];
    const [uri, testUri] = [shipping.source, shipping.spec].map(
      (file) => pathToFileURL(sandbox.path(file)).href,
    );
    const published = on(events, uri);
    client.onNotification(
      'textDocument/publishDiagnostics',
      (params) => void events.emit(params.uri, params.diagnostics),
    );
    const opened = [];
    client.onRequest('window/showDocument', (params) => ({ success: opened.push(params.uri) > 0 }));
    client.listen();
    await client.sendRequest('initialize', {
      processId: null,
      rootUri: pathToFileURL(sandbox.root).href,
      capabilities: {},
    });
    await client.sendNotification('initialized', {});

    const [[{ range, message }, ...others]] = (await published.next()).value;
    expect([range.start, message, others]).toEqual([
      { line: 2, character: 2 },
      expect.stringContaining('`>=` becomes `>`'),
      [],
    ]);
    const { contents } = await client.sendRequest('textDocument/hover', {
      textDocument: { uri },
      position: range.start,
    });
    expect(contents.value).toMatch(/\+ +if \(total > 5000\)[^]*charges a tenth/);

    const [open, accept] = await client.sendRequest('textDocument/codeAction', {
      textDocument: { uri },
      range,
      context: { diagnostics: [] },
    });
    await client.sendRequest('workspace/executeCommand', open.command);
    await client.sendRequest('workspace/executeCommand', {
      ...accept.command,
      arguments: [...accept.command.arguments, 'Rates change in May'],
    });
    expect([opened, (await published.next()).value]).toEqual([[testUri], [[]]]);
    expect(sandbox.read('.codedecay/accepted.yml')).toContain('Rates change in May');

    client.dispose();
    server.stdin.end();
    await server;
    expect(await leftoversIn(sandbox.folder)).toEqual([]);
  });
});
