import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const ARTIFACT = /^\/(?:v1\/cache|v8\/artifacts)\/(?!status|events)(\w+)/;

/** A remote cache on loopback that speaks Nx's self-hosted protocol and Turborepo's. */
export async function startCacheServer() {
  const artifacts = new Map();
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const [, hash] = ARTIFACT.exec(request.url) ?? [];
    const json = (value) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (!hash) return json({ status: 'enabled' });
    if (request.method === 'PUT') return json({ stored: Boolean(artifacts.set(hash, body)) });
    if (!artifacts.has(hash)) return response.writeHead(404).end();
    return response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(artifacts.get(hash));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    env: {
      NX_SELF_HOSTED_REMOTE_CACHE_SERVER: url,
      NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: 'lab-access',
      TURBO_API: url,
      TURBO_TOKEN: 'lab-access',
      TURBO_TEAM: 'lab',
    },
    close: () => server.close().closeAllConnections(),
  };
}
