import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACT_FILE = 'packages/orders-web/pacts/orders-web-orders-api.json';

const consumerTest = `const assert = require('node:assert');
const { test } = require('node:test');
const { PactV3 } = require('@pact-foundation/pact');
const { totalOf } = require('./client');

test('reads a total', () =>
  new PactV3({ consumer: 'orders-web', provider: 'orders-api' })
    .uponReceiving('a request for an order')
    .withRequest({ method: 'GET', path: '/orders/1' })
    .willRespondWith({ status: 200, headers: { 'Content-Type': 'application/json' }, body: { total: 12 } })
    .executeTest(async ({ url }) => {
      assert.equal(await totalOf(url, 1), 12);
      // On a busy machine, Pact's mock server may answer a request before it has noted it.
      await new Promise((resolve) => setTimeout(resolve, 200));
    }));
`;

const client = (path) =>
  `exports.totalOf = async (url, id) => (await (await fetch(url + ${path})).json()).total;\n`;

const providerTest = `const { once } = require('node:events');
const { test } = require('node:test');
const { Verifier } = require('@pact-foundation/pact');
const { server } = require('./server');

test('keeps its contracts', async (t) => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const providerBaseUrl = 'http://127.0.0.1:' + server.address().port;
  await new Verifier({ provider: 'orders-api', providerBaseUrl, pactUrls: ['../orders-web/pacts'] }).verifyProvider();
});
`;

const server = (body) => `exports.server = require('node:http').createServer((_, response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(${body})));
`;

const contract = {
  consumer: { name: 'orders-web' },
  interactions: [
    {
      description: 'a request for an order',
      request: { method: 'GET', path: '/orders/1' },
      response: { body: { total: 12 }, headers: { 'Content-Type': 'application/json' }, status: 200 },
    },
  ],
  metadata: { pactSpecification: { version: '3.0.0' } },
  provider: { name: 'orders-api' },
};

const manifest = (name) => ({ name, private: true, scripts: { test: 'node --test' } });

export default {
  name: 'pact',
  npm: ['@pact-foundation/pact'],
  base: {
    'packages/orders-web/package.json': manifest('orders-web'),
    'packages/orders-web/client.js': client("'/orders/' + id"),
    'packages/orders-web/client.pact.test.js': consumerTest,
    [PACT_FILE]: contract,
    'packages/orders-api/package.json': manifest('orders-api'),
    'packages/orders-api/server.js': server('{ total: 12 }'),
    'packages/orders-api/server.pact.test.js': providerTest,
  },
  weak: {
    'packages/orders-web/client.js': client('`/orders/${id}`'),
    'packages/orders-api/server.js': server('{ amount: 12 }'),
  },
  strong: { 'packages/orders-api/server.js': server('{ amount: 12, total: 12 }') },
  config: {
    projects: {
      'orders-web': { toolAdapters: { pact: true } },
      'orders-api': { toolAdapters: { pact: true } },
    },
  },
  kinds: ['pact'],

  assertWeak(report, root) {
    const name = 'orders-web with orders-api > a request for an order';
    const testsOf = (project) =>
      report.toolAdapters
        .find((entry) => entry.kind === 'pact' && entry.project === project)
        .tests.map(({ id, ...test }) => test);
    const line =
      readFileSync(join(root, PACT_FILE), 'utf8')
        .split('\n')
        .findIndex((text) => text.includes('"description"')) + 1;

    assert.deepEqual(testsOf('orders-web'), [
      { name, status: 'passed', file: 'packages/orders-web/client.pact.test.js', line: 8 },
    ]);
    assert.deepEqual(testsOf('orders-api'), [{ name, status: 'failed', file: PACT_FILE, line }]);
    assert.match(
      report.findings.find(({ file }) => file === PACT_FILE).message,
      /missing the following keys: total/,
    );
  },
};
