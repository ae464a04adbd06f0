import { createServer } from 'node:http';
import { connect } from 'node:net';
import t from 'tap';
import { settingsSchema } from '../../dist/base/settings/schema.js';
import { createAdmission } from '../../dist/proxy/admission.js';
import { createGuard } from '../../dist/upstream/guard.js';
import { hostMatcher } from '../../dist/upstream/host-pattern.js';
import { startServer } from '../support/cli.js';
import { ask, serveRules } from '../support/device.js';
import { startOrigin } from '../support/origin.js';
import { openUpstream } from '../support/upstream.js';
import { head, listening, publicAuthority, rawAsk, startSecureOrigin, wireOf } from '../support/wire.js';

const inner = await startOrigin(t, { '/': 'inner' });
const LOOPBACK = ['127.0.0.1'];

/** The guard's decision alone: nothing is dialled. */
function passes(address, settings, { port = 443, tunnel = false } = {}) {
  const guard = createGuard({ allowPrivate: false, allow: [], tunnelPorts: [443], ...settings });
  return guard({ host: 'site.test', port, tunnel }, address) === undefined;
}

t.test('which addresses pass', async (t) => {
  const local =
    '127.9.9.9 0.0.0.0 :: ::1 10.0.0.1 172.31.255.255 192.168.0.1 100.64.0.1 fd12::1 fec0::1 ::ffff:a00:1 64:ff9b::7f00:1 2002:c0a8:1::';
  const never =
    '169.254.1.1 fe80::1%eth0 ::ffff:169.254.1.1 64:ff9b::a9fe:101 224.0.0.1 255.255.255.255 192.0.2.1 ff02::1 ::7f00:1 2001::1';
  const open = '172.32.0.1 11.0.0.1 2600::1 ::ffff:b00:1 64:ff9b::b00:1';
  for (const [list, expected] of [
    [local, [false, true]],
    [never, [false, false]],
    [open, [true, true]],
  ])
    for (const address of list.split(' '))
      t.same([passes(address), passes(address, { allowPrivate: true })], expected, address);
});

t.test('which ports pass, and what upstream.allow opens', async (t) => {
  t.ok(passes('11.0.0.1', {}, { tunnel: true }));
  t.notOk(passes('11.0.0.1', { allowPrivate: true }, { tunnel: true, port: 8443 }));
  t.ok(passes('11.0.0.1', { tunnelPorts: [8443] }, { tunnel: true, port: 8443 }));
  t.notOk(passes('11.0.0.1', {}, { port: 25 }));
  for (const allow of ['10.1.0.0/16', '10.1.2.3:22', 'site.test', '*.test'])
    t.ok(passes('10.1.2.3', { allow: [allow] }, { tunnel: true, port: 22 }), allow);
  for (const allow of ['10.2.0.0/16', '10.1.2.3:23', 'ite.test', '*.site.test'])
    t.notOk(passes('10.1.2.3', { allow: [allow] }), allow);
  for (const pattern of ['10/8', 'http://a.test', 'a*.test', 'a.test:70000'])
    t.throws(() => hostMatcher([pattern]), /not a host or network/, pattern);
});

t.test('a name is judged by what it resolves to, once, and so is each redirect', async (t) => {
  const outer = await startOrigin(t, (request, response) =>
    response.writeHead(302, { location: decodeURIComponent(request.url.slice(1)) }).end(),
  );
  let lookups = 0;
  const names = {
    'inner.test': LOOPBACK,
    'mapped.test': ['::ffff:127.0.0.1'],
    'outer.test': () => (lookups++ === 0 ? ['127.0.0.2', '127.0.0.1'] : ['127.0.0.2']),
  };
  const upstream = openUpstream(t, { names, allow: [`127.0.0.1:${outer.port}`] });
  t.equal((await upstream.fetch(`http://outer.test:${outer.port}/`, { redirects: 0 })).status, 302);
  t.equal(lookups, 1);
  for (const host of ['inner.test', 'mapped.test', '0x7f.1']) {
    const url = `http://${host}:${inner.port}/`;
    await t.rejects(upstream.fetch(url), { status: 403 }, host);
    await t.rejects(upstream.connect(host, inner.port), { status: 403 });
    await t.rejects(upstream.fetch(`${outer.url}/${encodeURIComponent(url)}`), { status: 403 });
  }
  await t.rejects(upstream.fetch(`${outer.url}/file:///`), /not a web address/);
  await t.rejects(upstream.fetch('http://unknown.test/'), { status: 502, message: /could not be found/ });
  const { port } = new URL((await openBrowserProxy(t, upstream)).url);
  t.equal((await ask(port, inner.url)).status, 403, "Chromium's requests");
  t.match(await rawAsk(port, `CONNECT 127.0.0.1:${inner.port} HTTP/1.1`), /^HTTP\/1.1 403/);
  t.same(inner.requests, []);
});

async function openBrowserProxy(t, upstream) {
  const proxy = await upstream.openBrowserProxy();
  t.teardown(proxy.close);
  return proxy;
}

t.test('the demo reaches no other loopback server, in any spelling or by any way', async (t) => {
  const demo = await startServer(t, [], { command: 'demo' });
  for (const host of [
    '127.0.0.1',
    'LOCALHOST',
    '2130706433',
    '0x7f000001',
    '0177.0.0.1',
    '127.1',
    '127.0.0.1.',
    '%31%32%37.0.0.1',
    '[::ffff:7f00:1]',
  ]) {
    const at = `${host}:${inner.port}`;
    for (const request of [
      [`GET http://${at}/ HTTP/1.1`],
      [`CONNECT ${at} HTTP/1.1`],
      [`GET ws://${at}/ HTTP/1.1`, 'Connection: Upgrade', 'Upgrade: websocket'],
      [`GET http://${at}/ HTTP/1.0`, 'Subpage-Profile: pda'],
    ])
      t.match(await rawAsk(demo.port, ...request), /^HTTP\/1.1 403.*--allow-private/s, request[0]);
  }
  t.same(inner.requests, []);
});

t.test('clients outside the allowed networks are refused', async (t) => {
  const allowed = (address, config) =>
    createAdmission(settingsSchema.parse({ ...config })).clientAt(address).allowed;
  t.same(
    ['::ffff:192.168.1.2', 'fe80::1%eth0', '203.0.113.9', '2001:db8::1'].map((address) => allowed(address)),
    [true, true, false, false],
  );
  t.ok(allowed('203.0.113.9', { auth: true }));
  const server = await serveRules(t, [], { config: { clients: { allow: ['192.168.1.0/24'] } } });
  for (const line of [`GET ${inner.url}/`, `CONNECT 127.0.0.1:${inner.port}`, `GET /go/${inner.url}/`])
    t.match(
      await rawAsk(server.port, `${line} HTTP/1.1`, 'X-Forwarded-For: 192.168.1.2'),
      /^HTTP\/1.1 403/,
      line,
    );
  t.equal((await server.get('/healthz')).status, 200);
  t.same(inner.requests, []);
});

t.test('an upstream proxy carries requests and tunnels, behind the same guard', async (t) => {
  const world = await publicAuthority();
  const secure = await startSecureOrigin(t, await world.issue('far.test'), (request, response) =>
    response.end(request.headers['proxy-authorization'] ?? 'secret'),
  );
  const asked = [];
  const signedIn = ({ headers, url }) =>
    asked.push(url) && headers['proxy-authorization'] === `Basic ${btoa('me:p@ss')}`;
  const server = createServer((request, response) =>
    response.writeHead(signedIn(request) ? 200 : 407).end(request.headers.host),
  );
  server.on('connect', (request, socket) => {
    if (!signedIn(request)) return socket.end(head('HTTP/1.1 407 No'));
    socket.write(head('HTTP/1.1 200 OK'));
    socket
      .pipe(
        connect(request.url.endsWith(':443') ? secure.port : inner.port, '127.0.0.1').on('error', () => {}),
      )
      .pipe(socket);
  });
  const { port } = await listening(t, server);
  const settings = {
    names: { 'near.test': LOOPBACK, 'inner.test': LOOPBACK },
    allow: ['near.test'],
    direct: ['near.test'],
    trust: [world.file],
    tunnelPorts: [80],
  };
  const upstream = openUpstream(t, { ...settings, proxy: `http://me:p%40ss@127.0.0.1:${port}` });
  const text = async (url) => String((await upstream.fetch(url)).body);
  t.same(
    [
      await text('http://far.test/a?b'),
      await text('https://far.test/'),
      await text(`http://near.test:${inner.port}/`),
    ],
    ['far.test', 'secret', 'inner'],
  );
  t.match(
    await wireOf(await upstream.connect('far.test', 80))
      .send(head('GET / HTTP/1.0'))
      .until(/inner/),
    /inner$/,
  );
  await t.rejects(text('http://inner.test/'), { status: 403 });
  t.same(asked, ['http://far.test/a?b', 'far.test:443', 'far.test:80']);
  const stranger = openUpstream(t, { proxy: `http://127.0.0.1:${port}` });
  for (const url of ['http://far.test/', 'https://far.test/'])
    await t.rejects(stranger.fetch(url), { status: 502, message: /name and password/ });
});
