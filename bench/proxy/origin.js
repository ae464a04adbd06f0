/** The origin, as a process of its own: `origin.js FOLDER HTTP_PORT HTTPS_PORT`. It serves FOLDER's files. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';

const [folder, port, securePort] = process.argv.slice(2);
const TYPES = { html: 'text/html; charset=utf-8', jpg: 'image/jpeg', bin: 'application/octet-stream' };
const files = new Map();
let count = 0;

function respond(request, response) {
  const [, caching, name] = request.url.split(/[/?]/);
  if (!files.has(name)) {
    const bytes = readFileSync(join(folder, name));
    files.set(name, { bytes, stampAt: bytes.indexOf('stamp00000000') });
  }
  const { bytes, stampAt } = files.get(name);
  response.writeHead(200, {
    'content-type': TYPES[name.split('.')[1]],
    'content-length': bytes.length,
    'cache-control': { cached: 'max-age=3600', brief: 'max-age=60' }[caching] ?? 'no-store',
  });
  if (stampAt < 0 || caching === 'cached') return response.end(bytes);
  count += 1;
  response.write(bytes.subarray(0, stampAt + 5));
  response.write(String(count).padStart(8, '0'));
  response.end(bytes.subarray(stampAt + 13));
}

const tls = { key: readFileSync(join(folder, 'key.pem')), cert: readFileSync(join(folder, 'cert.pem')) };
createSecureServer({ ...tls, keepAliveTimeout: 120_000 }, respond).listen(Number(securePort), '127.0.0.1');
createServer({ keepAliveTimeout: 120_000 }, respond).listen({
  port: Number(port),
  host: '127.0.0.1',
  backlog: 4096,
});
