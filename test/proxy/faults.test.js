import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { brotliCompressSync, deflateRawSync, gzipSync } from 'node:zlib';
import t from 'tap';
import { serveRules } from '../support/device.js';
import { closedPort, dial, head, newsRule, PAGE, rawAsk, startRawOrigin } from '../support/wire.js';

const HTML = ['Content-Type: text/html', 'Cache-Control: max-age=600', 'Connection: close'];
const ok = (...fields) => head('HTTP/1.1 200 OK', ...HTML, ...fields);
const LENGTH = `Content-Length: ${PAGE.length}`;
const latin1 = (bytes) => bytes.toString('latin1');

const routes = { '/well': ok() + PAGE };
const origin = await startRawOrigin(t, routes);
const rules = [newsRule(`${origin.url}/ruled/*`)];
const [proxy, hasty] = await Promise.all([
  serveRules(t, rules),
  serveRules(t, rules, { config: { upstream: { timeout: '300ms' } } }),
]);
let count = 0;

/** The URL at which the origin answers so. */
function urlOf(way, answer) {
  routes[`/${++count}`] = answer;
  return `${origin.url}${way}/${count}`;
}

/** The log lines for a URL, once a later request has been served and logged. */
async function linesFor(server, url) {
  await server.logged((line) => line.url === url);
  const later = `${server.url}/healthz`;
  const before = server.lines.length;
  await server.get(later);
  await server.logged((line, index) => index >= before && line.url === later);
  return server.lines.filter((line) => line.url === url || line.level > 30);
}

const BEFORE_THE_BODY = {
  'a reset': [(socket) => socket.resetAndDestroy(), /closed the connection/],
  'a close': ['', /closed the connection/],
  'half a head': ['HTTP/1.1 200 OK\r\nContent-Ty', /closed the connection|not valid HTTP/],
  'another protocol': ['SSH-2.0-OpenSSH\r\n\r\n', /not valid HTTP/],
  'status 099': [head('HTTP/1.1 099 Odd', 'Content-Length: 0'), /invalid status|not valid HTTP/],
  'status 1000': [head('HTTP/1.1 1000 Odd'), /not valid HTTP/],
  'status 407': [head('HTTP/1.1 407 Mine', 'Proxy-Authenticate: Basic'), /invalid status/],
  'a switch that nobody asked for': [
    head('HTTP/1.1 101 OK', 'Connection: Upgrade', 'Upgrade: x'),
    /not valid HTTP/,
  ],
  'two lengths': [`${ok('Content-Length: 1', 'Content-Length: 2')}ab`, /not valid HTTP|Content-Length/],
  'a length and no body': [ok(LENGTH), /Content-Length|closed the connection/],
  'a bad chunk': [`${ok('Transfer-Encoding: chunked')}zz\r\n`, /not valid HTTP/],
  'huge headers': [ok(`X-Big: ${'x'.repeat(70_000)}`), /limits\.headerBytes/],
};

const FORGIVEN = {
  'bare line feeds': ok(LENGTH).replaceAll('\r', '') + PAGE,
  'a folded line': ok('X-A: 1', ' 2', LENGTH) + PAGE,
  'a control character': ok('X-A: a\x01b\x7f', LENGTH) + PAGE,
  'a space in a name': ok('X A: 1', 'X-B : 2', 'no colon', ': empty', LENGTH) + PAGE,
  'a repeated length': ok(LENGTH, LENGTH) + PAGE,
  'a list of lengths': ok(`${LENGTH}, ${PAGE.length}`) + PAGE,
  'a length that is no number': ok('Content-Length: many') + PAGE,
  'a length and chunks': `${ok('Content-Length: 3', 'Transfer-Encoding: chunked')}${PAGE.length.toString(16)}\r\n${PAGE}\r\n0\r\n\r\n`,
  'more than the length': `${ok(LENGTH)}${PAGE}surplus`,
  'no reason': head('HTTP/1.0 200', ...HTML) + PAGE,
  'a Latin-1 reason': head('HTTP/1.1 200 Tr\xe8s bien', ...HTML) + PAGE,
  'early hints': head('HTTP/1.1 103 Early Hints', 'Link: </a>') + ok() + PAGE,
  'a 100 that nobody asked for': head('HTTP/1.1 100 Continue') + ok() + PAGE,
  'a blank line first': `\r\n${ok()}${PAGE}`,
  'a UTF-8 file name after the length':
    ok(LENGTH, latin1(Buffer.from('Content-Disposition: inline; filename="日本.html"'))) + PAGE,
  'odd values':
    ok(
      'Content-Type: text/html;;charset="',
      'Content-Encoding: none',
      'Expires: -1',
      'Age: x',
      'Vary:',
      'Trailer: X',
    ) + PAGE,
};

for (const way of ['', '/ruled']) {
  const name = way ? 'ruled' : 'relayed';

  t.test(`${name}: an origin that fails before its body gives a 502 and one log line`, async (t) => {
    for (const [fault, [answer, message]] of Object.entries(BEFORE_THE_BODY)) {
      const url = urlOf(way, answer);
      t.match(await proxy.get(url), { status: 502, text: message }, fault);
      t.match(await linesFor(proxy, url), { length: 1, 0: { status: 502, error: message } }, fault);
    }
  });

  t.test(`${name}: what browsers forgive is served`, async (t) => {
    for (const [fault, answer] of Object.entries(FORGIVEN)) {
      const { status, text } = await proxy.get(urlOf(way, answer));
      t.match({ status, text, whole: text === PAGE }, { status: 200, text: 'The news', whole: !way }, fault);
    }
    const { headers } = await proxy.get(urlOf(way, FORGIVEN['a UTF-8 file name after the length']));
    t.match(Buffer.from(headers['content-disposition'], 'latin1').toString(), '日本');
  });

  t.test(`${name}: a silent origin gives a 504`, async (t) => {
    for (const sent of ['', ok(LENGTH)]) {
      const url = urlOf(way, (socket) => socket.write(sent));
      t.match(await hasty.get(url), { status: 504, text: /upstream\.timeout/ });
      t.equal((await linesFor(hasty, url)).length, 1);
    }
  });

  t.test(`${name}: a download that stops short is cut, with nothing appended`, async (t) => {
    const starts = { 'Content-Length: 99': 'begun', 'Transfer-Encoding: chunked': '5\r\nbegun\r\n' };
    for (const [framing, start] of Object.entries(starts)) {
      for (const version of ['1.1', '1.0']) {
        let source;
        const url = urlOf(way, (socket) => {
          source = socket;
          socket.write(head('HTTP/1.1 200 OK', 'Content-Type: application/zip', framing) + start);
        });
        const wire = dial(proxy.port).send(head(`GET ${url} HTTP/${version}`));
        await wire.until(/begun/);
        source.end();
        t.match(await wire.closed, /begun(\r\n)?$/, `${framing} to HTTP/${version}`);
        if (version === '1.0') t.equal(wire.error?.code, 'ECONNRESET');
        t.match(await linesFor(proxy, url), { length: 1, 0: { status: 200, error: String } });
      }
    }
  });

  t.test(`${name}: a stalled reader holds the origin back, and its leaving drops the origin`, async (t) => {
    const block = Buffer.alloc(2 ** 20);
    let source;
    let sent = 0;
    const url = urlOf(way, async (socket) => {
      source = socket;
      socket.write(ok(`Content-Length: ${2 ** 30}`));
      for (; sent < 1024 && !socket.destroyed; sent++) await new Promise((done) => socket.write(block, done));
    });
    const wire = dial(proxy.port).send(head(`GET ${url} HTTP/1.1`));
    await wire.until(/200 OK/);
    wire.socket.pause();
    for (let before = -1; before !== sent; await delay(200)) before = sent;
    t.ok(sent < 100, `${sent} MiB left the origin`);
    wire.socket.destroy();
    await new Promise((closed) => source.on('close', closed));
  });

  t.test(`${name}: a client that leaves before the answer drops the origin`, async (t) => {
    const url = urlOf(way, (socket) => origin.server.emit('asked', socket));
    const wire = dial(proxy.port).send(head(`GET ${url} HTTP/1.1`));
    const [source] = await once(origin.server, 'asked');
    wire.socket.destroy();
    await new Promise((closed) => source.on('close', closed));
    t.match(await linesFor(proxy, url), { length: 1, 0: { status: 499 } });
  });
}

t.test('a ruled page that is cut short or damaged gives a 502, and is not cached', async (t) => {
  const zipped = latin1(gzipSync(PAGE));
  for (const answer of [
    ok('Content-Length: 999') + PAGE,
    `${ok('Transfer-Encoding: chunked')}5\r\n<html\r\n`,
    ok('Content-Encoding: gzip') + zipped.slice(0, 40),
    ...['gzip', 'deflate', 'br'].map((coding) => `${ok(`Content-Encoding: ${coding}`)}\xff\xffnonsense`),
  ]) {
    const url = urlOf('/ruled', answer);
    t.equal((await proxy.get(url)).status, 502);
    t.match(await linesFor(proxy, url), { length: 1, 0: { error: String } });
    routes[`/${count}`] = ok() + PAGE.replace('The news', 'Mended');
    t.match(await proxy.get(url), { text: 'Mended', headers: { 'subpage-match': 'selector' } });
  }
});

t.test('a rule applies under codings as origins really send them', async (t) => {
  for (const [coding, bytes] of [
    ['deflate', deflateRawSync(PAGE)],
    ['X-GZIP', gzipSync(PAGE)],
    ['gzip, br', brotliCompressSync(gzipSync(PAGE))],
    ['gzip', Buffer.concat([gzipSync(PAGE), Buffer.from('\n<!-- cached -->')])],
    ['identity', Buffer.from(PAGE)],
  ]) {
    const answer = await proxy.get(urlOf('/ruled', ok(`Content-Encoding: ${coding}`) + latin1(bytes)));
    t.equal(answer.headers['subpage-match'], 'selector', coding);
  }
});

t.test('a closed port gives a 502, for a request and for a tunnel', async (t) => {
  const host = `127.0.0.1:${await closedPort()}`;
  t.match(await proxy.get(`http://${host}/`), { status: 502, text: /refused the connection/ });
  t.match(
    await rawAsk(proxy.port, `CONNECT ${host.replace('127.0.0.1', 'localhost')} HTTP/1.1`),
    /^HTTP\/1.1 502/,
  );
  t.notMatch(proxy.stderr() + hasty.stderr(), /error|warning/i);
});
