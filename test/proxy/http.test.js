import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import t from 'tap';
import { ask, serveRules } from '../support/device.js';
import { startOrigin } from '../support/origin.js';
import { dial, head, listening, newsRule, PAGE, rawAsk } from '../support/wire.js';

const site = {};
const origin = await startOrigin(
  t,
  (request, response) =>
    site[request.url.replace(/^\/ruled|\?.*/g, '')]?.(request, response) ??
    (response.headersSent || response.end('plain')),
);
const proxy = await serveRules(t, [newsRule(`${origin.url}/ruled/*`)]);
const seen = () => origin.requests.at(-1);
const md5 = (bytes) => createHash('md5').update(bytes).digest('hex');
const sending = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);

for (const [way, base] of [
  ['relayed', origin.url],
  ['ruled', `${origin.url}/ruled`],
]) {
  const call = (path, options) => ask(proxy.port, base + path, options);

  t.test(`${way}: hop-by-hop headers stop here, and Via grows`, async (t) => {
    const hop = {
      connection: 'x-hop',
      'x-hop': '1',
      'keep-alive': 'timeout=77',
      via: '1.0 far',
      'x-kept': '1',
    };
    site['/hop'] = sending(
      200,
      { ...hop, 'proxy-authenticate': 'Basic', 'set-cookie': ['a=1', 'b=2'], 'alt-svc': 'clear' },
      'x',
    );
    const own = {
      te: 'trailers',
      'proxy-connection': 'close',
      'proxy-authorization': 'Basic eDp5',
      'subpage-profile': 'original',
    };
    const { headers } = await call('/hop', { headers: { ...hop, ...own, host: 'other.test' } });
    for (const name of ['x-hop', 'keep-alive', ...Object.keys(own)]) t.notOk(seen().headers[name], name);
    t.match(seen().headers, {
      'x-kept': '1',
      host: `127.0.0.1:${origin.port}`,
      via: /^1\.0 far, 1\.1 subpage-\w+$/,
    });
    t.match(headers, {
      'x-kept': '1',
      'set-cookie': ['a=1', 'b=2'],
      via: /^1\.0 far, 1\.1 subpage-\w+$/,
      'alt-svc': 'clear',
    });
    t.notMatch(JSON.stringify(headers), /x-hop|timeout=77|proxy-authenticate/);
    t.equal((await call('/hop', { headers: { via: headers.via } })).status, 508, 'a loop');
  });

  t.test(`${way}: HEAD, 204 and 304 have no body, and the connection goes on`, async (t) => {
    site['/sized'] = sending(200, { 'content-length': 5, 'content-type': 'text/plain' }, 'hello');
    site['/204'] = sending(204, {});
    site['/304'] = sending(304, { 'content-length': 5, etag: '"a"' });
    const requests = [`HEAD ${base}/sized`, `GET ${base}/204`, `GET ${base}/304`].map((line) =>
      head(`${line} HTTP/1.1`),
    );
    const wire = dial(proxy.port).send(
      requests.join('') + head(`GET ${base}/sized HTTP/1.1`, 'Connection: close'),
    );
    const parts = (await wire.closed).split('\r\n\r\n');
    t.match(parts, [
      /^HTTP\/1.1 200.*length: 5/is,
      /^HTTP\/1.1 204/,
      /^HTTP\/1.1 304/,
      /^HTTP\/1.1 200/,
      /^hello$/,
    ]);
    t.notMatch(parts[1], /content-length|chunked/i);
  });

  t.test(`${way}: ranges, redirects and compressed files pass as they are`, async (t) => {
    site['/range'] = sending(206, { 'content-type': 'text/html', 'content-range': 'bytes 0-3/99' }, '<!DO');
    t.match(await call('/range', { headers: { range: 'bytes=0-3' } }), {
      status: 206,
      text: /^<!DO$/,
      headers: { 'content-range': 'bytes 0-3/99' },
    });
    t.equal(seen().headers.range, 'bytes=0-3');
    site['/moved'] = sending(302, { location: '/else' });
    t.match(await call('/moved'), { status: 302, headers: { location: /\/else$/ } });
    site['/zipped'] = sending(
      200,
      { 'content-type': 'application/json', 'content-encoding': 'gzip' },
      gzipSync('[]'),
    );
    t.same((await call('/zipped', { headers: { 'accept-encoding': 'gzip' } })).bytes, gzipSync('[]'));
  });

  t.test(`${way}: uploads arrive whole, with a length or in chunks`, async (t) => {
    site['/upload'] = async (request, response) => response.end(md5(await buffer(request)));
    const body = randomBytes(3_000_000);
    for (const [method, headers] of [
      ['POST', {}],
      ['PUT', { 'transfer-encoding': 'chunked' }],
      ['DELETE', { 'content-length': body.length }],
      ['GET', { 'content-length': body.length }],
    ])
      t.equal((await call('/upload', { method, headers, body })).text, md5(body), method);
    await call('/upload', { method: 'POST' });
    t.equal(seen().headers['content-length'], '0');
    site['/early'] = sending(413, {}, 'too much');
    t.match(await call('/early', { method: 'POST', body: 'x'.repeat(5000) }), {
      status: 413,
      text: 'too much',
    });
  });

  t.test(`${way}: Expect`, async (t) => {
    const wire = dial(proxy.port).send(
      head(`POST ${base}/upload HTTP/1.1`, 'Expect: 100-continue', 'Content-Length: 2', 'Connection: close'),
    );
    await wire.until(/^HTTP\/1.1 100/);
    t.match(await wire.send('hi').closed, md5('hi'));
    t.notOk(seen().headers.expect);
    t.match(await rawAsk(proxy.port, `GET ${base}/ HTTP/1.1`, 'Expect: wonders'), /^HTTP\/1.1 417/);
  });

  t.test(
    `${way}: events come as they are sent, and the origin is dropped when the client leaves`,
    async (t) => {
      let stream;
      site['/events'] = (_, response) => {
        stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
        stream.flushHeaders();
      };
      const wire = dial(proxy.port).send(head(`GET ${base}/events HTTP/1.1`));
      await wire.until(/event-stream/);
      stream.write('data: one\n\n');
      t.match(await wire.until(/data: one/), /^HTTP\/1.1 200/);
      wire.socket.destroy();
      await once(stream, 'close');
    },
  );

  t.test(`${way}: HTTP/1.0 with no Host gets no chunks`, async (t) => {
    site['/chunks'] = (_, response) =>
      response.writeHead(200, { 'content-type': 'application/zip' }).write('ab', () => response.end('cd'));
    const text = await dial(proxy.port).send(head(`GET ${base}/chunks HTTP/1.0`, 'TE: chunked')).closed;
    t.match(text, /\r\n\r\nabcd$/);
    t.notMatch(text, /chunked/i);
  });

  t.test(`${way}: a WebSocket is piped, without proxy credentials`, async (t) => {
    const upgraded = once(origin.server, 'upgrade');
    const asking = head(
      `GET ${base}/ws HTTP/1.1`,
      'Connection: Upgrade',
      'Upgrade: websocket',
      'Sec-WebSocket-Key: k',
      'Proxy-Authorization: Basic eDp5',
    );
    const wire = dial(proxy.port).send(asking);
    const [{ headers }, socket] = await upgraded;
    t.match(headers, { upgrade: 'websocket', 'sec-websocket-key': 'k', 'proxy-authorization': undefined });
    socket.write(
      `${head('HTTP/1.1 101 OK', 'Connection: Upgrade', 'Upgrade: websocket', 'Sec-WebSocket-Accept: a')}first`,
    );
    socket.pipe(socket);
    await wire.until(/first/);
    t.match(
      await wire.send('\xff\0echo').until(/echo/),
      /^HTTP\/1.1 101.*Accept: a.*\r\n\r\nfirst\xff\0echo$/s,
    );
    wire.socket.end();
    await once(socket, 'close');
    t.match(await dial(proxy.port).send(asking).closed, /^HTTP\/1.1 200.*plain/s, 'an origin that declines');
  });
}

t.test('a device whose profile has no chunks gets none, though it says HTTP/1.1', async (t) => {
  const text = await dial(proxy.port)
    .send(head(`GET ${origin.url}/chunks HTTP/1.1`, 'Subpage-Profile: text'))
    .until(/\r\n\r\n.*cd/s);
  t.match(text, /\r\n\r\nabcd$/);
  t.notMatch(text, /chunked/i);
});

t.test('a changed body has its own length, ETag, Vary and coding', async (t) => {
  site['/page'] = sending(200, { 'content-type': 'text/html', etag: '"origin"', vary: 'X-Day' }, PAGE);
  const url = `${origin.url}/ruled/page`;
  const plain = await proxy.get(url);
  const zipped = await proxy.get(url, { 'accept-encoding': 'zstd, gzip, br;q=0' });
  t.equal(seen().headers['accept-encoding'], 'gzip', 'only what we can decode is asked for');
  t.same(gunzipSync(zipped.bytes), plain.bytes);
  t.equal(new Set(['"origin"', plain.headers.etag, zipped.headers.etag]).size, 3);
  t.match(zipped.headers, { 'content-length': String(zipped.bytes.length), vary: /X-Day.*Accept-Encoding/ });
  t.equal((await proxy.get(url, { 'if-none-match': plain.headers.etag })).status, 304);
  t.equal(
    (await ask(proxy.port, url, { method: 'HEAD' })).headers['content-length'],
    String(plain.bytes.length),
  );
  const offer = await rawAsk(proxy.port, `GET ${url} HTTP/1.1`, 'Connection: Upgrade', 'Upgrade: h2c');
  t.match(offer, /subpage-match: selector/i, 'an offer of HTTP/2 does not get round the rule');
});

t.test('the target reaches the origin as it was written', async (t) => {
  for (const path of [
    "/a/../b/%2e?q='x'&r=%zz",
    '//double',
    '/http://else.test/x',
    '/x?u=http://else.test:1/',
    '/a|b^c',
  ]) {
    await rawAsk(proxy.port, `GET ${origin.url}${path} HTTP/1.1`);
    t.equal(seen().url, path);
  }
  await rawAsk(proxy.port, `GET HTTP://127.0.0.1:${origin.port}?q HTTP/1.1`);
  t.equal(seen().url, '/?q');
  for (const line of [
    'GET ftp://127.0.0.1/ HTTP/1.1',
    'GET http://127.0.0.1:99999/ HTTP/1.1',
    'CONNECT /x HTTP/1.1',
    'hello',
  ])
    t.match(await rawAsk(proxy.port, line), /^HTTP\/1.1 400/, line);
});

t.test('a request for our own port is the portal, not a loop', async (t) => {
  for (const target of [
    `${proxy.url}/healthz`,
    `http://localhost:${proxy.port}/healthz`,
    'http://subpage.internal/healthz',
    '/healthz',
  ])
    t.match(await rawAsk(proxy.port, `GET ${target} HTTP/1.0`), /^HTTP\/1.1 200/, target);
});

const hasIPv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');
t.test('IPv6 clients and origins', { skip: !hasIPv6 && 'this machine has no ::1' }, async (t) => {
  const { port } = await listening(
    t,
    createServer((request, response) => response.end(request.headers.host)),
    '::1',
  );
  const six = await serveRules(t, [], { args: ['--listen', '[::1]:0'] });
  const wire = dial(six.port, { host: '::1' }).send(head(`GET http://[::1]:${port}/ HTTP/1.0`));
  t.ok((await wire.closed).endsWith(`\r\n\r\n[::1]:${port}`));
});

t.test('the log has one line for a request, and no secret', async (t) => {
  await proxy.get(`http://ann:hush@127.0.0.1:${origin.port}/logged;s=hush?key=hush`, { cookie: 'c=hush' });
  const line = await proxy.logged(({ url }) => url === `${origin.url}/logged`);
  t.match(line, {
    msg: 'request',
    id: String,
    method: 'GET',
    status: 200,
    user: null,
    profile: 'original',
    bytesIn: 5,
    bytesOut: 5,
    ms: Number,
  });
  t.notMatch(JSON.stringify(proxy.lines), 'hush');
  t.notMatch(proxy.stderr(), /error|warning/i);
});
