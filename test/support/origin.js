import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * A loopback origin. `site` is a request handler, or an object that maps each path to a handler or to HTML;
 * the object may be changed while the test runs.
 */
export async function startOrigin(t, site) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    const route = typeof site === 'function' ? site : site[request.url.split('?')[0]];
    if (typeof route === 'function') return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(route ?? 'No such page');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  t.teardown(close);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, server, close };
}
