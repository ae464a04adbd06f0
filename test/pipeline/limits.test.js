import sharp from 'sharp';
import t from 'tap';
import { ask, serveRules } from '../support/device.js';
import { startOrigin } from '../support/origin.js';

t.test('a page just past a limit goes out whole, and the next request is served', async (t) => {
  const page = (filler) => `<p id=a>Region</p>${filler}`;
  const sized = (bytes) => page('').padEnd(bytes, 'x');
  const cases = {
    pageBytes: [sized(5000), sized(5001)],
    nesting: [page('<div>'.repeat(18)), page('<div>'.repeat(19))],
    nodes: [page('<br>'.repeat(45)), page('<br>'.repeat(46))],
  };
  const site = {};
  const origin = await startOrigin(t, site);
  const limits = { pageBytes: 5000, nesting: 20, nodes: 100, formBytes: 50 };
  const server = await serveRules(
    t,
    [{ name: 'a', match: `${origin.url}/*`, regions: [{ selector: '#a' }] }],
    { config: { limits } },
  );
  for (const [limit, [within, past]] of Object.entries(cases)) {
    Object.assign(site, { [`/${limit}`]: past, '/within': within });
    t.equal((await server.get(`${origin.url}/${limit}`)).text, past, limit);
    t.match(await server.logged(({ url }) => url?.endsWith(limit)), { error: `limits.${limit}` });
    t.match(
      await server.get(`/go/${origin.url}/${limit}`),
      { text: `limits.${limit}` },
      'the gateway refuses it',
    );
    t.equal((await server.get(`${origin.url}/within`)).headers['subpage-match'], 'selector');
  }
  const post = (length) =>
    ask(server.port, `${origin.url}/within`, {
      method: 'POST',
      headers: { 'subpage-profile': 'text' },
      body: 'a'.repeat(length),
    });
  t.match([await post(51), await post(50)], [{ status: 413, text: 'limits.formBytes' }, { status: 200 }]);
});

t.test('an image just past its limit goes out unchanged', async (t) => {
  const image = (height) => async (_, response) => {
    const create = { width: 500, height, channels: 3, background: 'teal' };
    response.writeHead(200, { 'content-type': 'image/png' }).end(await sharp({ create }).png().toBuffer());
  };
  const origin = await startOrigin(t, { '/within': image(100), '/past': image(101) });
  const server = await serveRules(t, [], { config: { limits: { imagePixels: 50_000 } } });
  const widthOf = async (path) => {
    const { bytes } = await server.get(origin.url + path, { 'subpage-profile': 'pda' });
    return (await sharp(bytes).metadata()).width;
  };
  t.same([await widthOf('/past'), await widthOf('/within')], [500, 240]);
  t.match(await server.logged(({ url }) => url?.endsWith('/past')), { error: 'limits.imagePixels' });
});

t.test('when the queue of heavy pages is full, the answer is 503 and light ones go on', async (t) => {
  const heavy = `<p id=a>Region</p>${'<div><b>filler</b></div>'.repeat(40_000)}`;
  const [waiting, together] = [[], 12];
  const origin = await startOrigin(t, ({ url }, response) => {
    response.setHeader('content-type', 'text/html');
    if (!url.startsWith('/together')) return response.end(url === '/light' ? '<p id=a>Region</p>' : heavy);
    if (waiting.push(response) === together) for (const each of waiting) each.end(heavy);
  });
  const rules = [{ name: 'a', match: `${origin.url}/*`, regions: [{ selector: '#a' }] }];
  const server = await serveRules(t, rules, { config: { limits: { queuedWork: 1 } } });
  const answers = await Promise.all(
    Array.from({ length: together }, (_, n) => server.get(`${origin.url}/together${n}`)),
  );
  t.same(new Set(answers.map(({ status }) => status)), new Set([200, 503]));
  t.match(
    answers.find(({ status }) => status === 503),
    { headers: { 'retry-after': /^\d+$/ }, text: 'limits.queuedWork' },
  );
  for (const path of ['/light', '/heavy'])
    t.equal((await server.get(origin.url + path)).headers['subpage-match'], 'selector', path);
});
