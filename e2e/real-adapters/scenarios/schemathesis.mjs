import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';

const openApi = `openapi: 3.0.3
info: { title: Stock, version: '1' }
paths:
  /health:
    get:
      responses:
        '200': { description: It is up }
  /stock/{id}:
    get:
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
      responses:
        '200':
          description: How many are left
          content:
            application/json:
              schema: { type: object, required: [count] }
        '404': { description: There is no such item }
`;

const restServer = (port, field) => `require('node:http').createServer((request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json', allow: 'GET' }).end(JSON.stringify(body));
  if (request.method !== 'GET') return send(405, {});
  if (request.url === '/health') return send(200, {});
  return /^\\/stock\\/-?\\d+$/.test(request.url) ? send(200, { ${field}: 3 }) : send(404, {});
}).listen(${port}, '127.0.0.1');
`;

const graphqlSchema = `type Query {
  version: String
  price(quantity: Int!): Float
}
`;

const graphqlServer = (port, price) => `const { readFileSync } = require('node:fs');
const { json } = require('node:stream/consumers');
const { buildSchema, graphql } = require('graphql');

const schema = buildSchema(readFileSync(__dirname + '/schema.graphql', 'utf8'));
const rootValue = { version: () => '1', price: ({ quantity }) => ${price} };

require('node:http').createServer(async (request, response) => {
  const { query = '' } = await json(request).catch(() => ({}));
  const result = await graphql({ schema, rootValue, source: query });
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result));
}).listen(${port}, '127.0.0.1');
`;

const manifest = (name) => ({
  name,
  private: true,
  scripts: { serve: 'node server.js' },
  nx: { targets: { serve: { continuous: true } } },
});

const entry = (baseUrl) => ({
  toolAdapters: { schemathesis: { baseUrl, dependsOn: ['serve'], args: ['--max-examples', '20'] } },
});

/** Loopback ports that were free a moment ago. */
async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const [restPort, graphqlPort] = await freePorts(2);

export default {
  name: 'schemathesis',
  npm: ['graphql'],
  pypi: { st: 'schemathesis' },
  base: {
    'packages/stock-api/package.json': manifest('stock-api'),
    'packages/stock-api/openapi.yaml': openApi,
    'packages/stock-api/server.js': restServer(restPort, 'count'),
    'packages/price-graph/package.json': manifest('price-graph'),
    'packages/price-graph/schema.graphql': graphqlSchema,
    'packages/price-graph/server.js': graphqlServer(graphqlPort, 'quantity * 2'),
  },
  weak: {
    'packages/stock-api/server.js': restServer(restPort, 'left'),
    'packages/price-graph/server.js': graphqlServer(graphqlPort, '(quantity * 2 + 5) / quantity'),
  },
  strong: {
    'packages/stock-api/server.js': restServer(restPort, 'left: 3, count'),
    'packages/price-graph/server.js': graphqlServer(graphqlPort, 'quantity && (quantity * 2 + 5) / quantity'),
  },
  config: {
    projects: {
      'stock-api': entry(`http://127.0.0.1:${restPort}`),
      'price-graph': entry(`http://127.0.0.1:${graphqlPort}/graphql`),
    },
  },
  kinds: ['schemathesis'],

  assertWeak(report, root) {
    const expected = [
      ['packages/stock-api/openapi.yaml', 9, 'response-violates-schema', /curl -X GET \S+\/stock\/-?\d+/],
      [
        'packages/price-graph/schema.graphql',
        3,
        'graphql-server-error',
        /curl -X POST .*price\(quantity: 0\)/,
      ],
    ];
    for (const [file, line, rule, request] of expected) {
      const findings = report.findings.filter((finding) => finding.file === file && finding.failing);
      assert.deepEqual(
        findings.map((finding) => [finding.line, finding.rule]),
        [[line, rule]],
      );
      assert.match(findings[0].detail, request);
      for (const name of ['.schemathesis', '.hypothesis'])
        assert.ok(!existsSync(join(root, file, '..', name)));
    }
  },
};
