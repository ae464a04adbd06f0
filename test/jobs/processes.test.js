import { once } from 'node:events';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { ruleFor } from '../../dist/rules/rule.js';
import { eventually, openArchive, pageWith } from '../support/archive.js';
import { startCommand, startServer } from '../support/cli.js';
import { emptyPostgres, needsPostgres } from '../support/databases.js';
import { killRefreshes } from '../support/kills.js';
import { startOrigin } from '../support/origin.js';
import { tempFolder } from '../support/temp.js';

t.setTimeout(180_000);

const AUTHORIZATION = `Basic ${btoa('ada:a long password')}`;

/** Every answer is a new edition, so a refresh that is doubled or dropped shows in the history. */
async function startNewsroom(t) {
  const newsroom = { answered: 0, held: 0, isHolding: false };
  const origin = await startOrigin(t, {
    '/still': pageWith('Always the same'),
    '/': (_, response) => {
      if (newsroom.isHolding) newsroom.held += 1;
      else response.setHeader('content-type', 'text/html').end(pageWith(`Edition ${++newsroom.answered}`));
    },
  });
  /** Resolves once a job is stuck in its fetch. */
  newsroom.hold = () => {
    Object.assign(newsroom, { held: 0, isHolding: true });
    return eventually(() => newsroom.held > 0);
  };
  return Object.assign(newsroom, { url: origin.url });
}

async function assertEveryEditionOnce(t, newsroom, { versions, current }, clip) {
  const next = newsroom.answered + 2;
  newsroom.isHolding = false;
  await eventually(async () => (await current(clip)).latestVersion >= next);
  await newsroom.hold();
  const editions = Array.from({ length: newsroom.answered }, (_, n) => `Edition ${n + 1}`);
  t.same(
    (await versions(clip)).map(({ content }) => content.text),
    editions,
  );
}

/** Stands between the processes and PostgreSQL. To them, `down` and then `up` is a restart. */
async function startRelay(t, database) {
  const { hostname, port } = new URL(database);
  const sockets = new Set();
  const server = createServer((client) => {
    const upstream = connect(port, hostname);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from
        .on('error', () => {})
        .on('close', () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = Object.assign(new URL(database), { hostname: '127.0.0.1', port: server.address().port });
  const down = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  t.teardown(down);
  return { url: url.href, down, up: () => once(server.listen(url.port, '127.0.0.1'), 'listening') };
}

async function startWorker(t, args) {
  const worker = startCommand(t, ['worker', '--allow-private', ...args]);
  await worker.logged(({ msg }) => msg === 'working');
  return worker;
}

async function throughProxy({ port }, url) {
  const [response] = await once(
    get({ host: '127.0.0.1', port, path: url, headers: { 'proxy-authorization': AUTHORIZATION } }),
    'response',
  );
  return { rule: response.headers['subpage-rule'], body: await text(response) };
}

t.test('a killed refresh leaves a whole version or none', async (t) => {
  t.match(await killRefreshes(t, { location: { data: tempFolder() }, kills: 3, seed: 1 }), {
    faults: { length: 0 },
    versions: 5,
  });
});

t.test('on SQLite, a restart loses no job', async (t) => {
  const [newsroom, data] = [await startNewsroom(t), tempFolder()];
  const install = await openArchive(t, { location: { data } });
  const clip = await install.add(newsroom.url, { every: 1000 });
  const [first] = await Promise.all([startWorker(t, ['--data', data]), newsroom.hold()]);
  first.child.kill('SIGKILL');
  await first.exited;
  newsroom.isHolding = false;
  const second = await startWorker(t, ['--data', data]);
  await assertEveryEditionOnce(t, newsroom, install, clip);
  second.child.kill('SIGTERM');
  t.same(await second.exited, [0, null], 'SIGTERM does not wait for a hung page');
  t.equal((await install.current(clip)).error, undefined);
});

t.test('two nodes and two workers on one PostgreSQL', needsPostgres, async (t) => {
  const [newsroom, database] = [await startNewsroom(t), await emptyPostgres(t)];
  const relay = await startRelay(t, database);
  const install = await openArchive(t, { location: { database } });
  const shared = ['--database', relay.url];
  const rules = tempFolder({
    'a.yaml': `version: 1\nrules:\n  - { name: file, match: "${newsroom.url}/still?ruled", regions: [{ selector: h1 }] }`,
  });
  const env = { SUBPAGE_ARCHIVE_RUN_JOBS: 'false' };
  const startNode = () => startServer(t, [...shared, '--allow-private', '--rules', join(rules)], { env });
  const [nodeA, nodeB, firstWorker] = await Promise.all([startNode(), startNode(), startWorker(t, shared)]);

  const still = `${newsroom.url}/still`;
  t.equal((await throughProxy(nodeB, still)).rule, undefined);
  const saved = await fetch(`${nodeA.url}/api/v1/clips`, {
    method: 'POST',
    headers: { authorization: AUTHORIZATION, 'content-type': 'application/json' },
    body: JSON.stringify({ rule: ruleFor({ name: 'still', url: still, regions: [{ selector: '#clip' }] }) }),
  });
  t.equal(saved.status, 201);
  await eventually(async () => (await throughProxy(nodeB, still)).rule === 'still');
  t.notMatch(
    (await throughProxy(nodeB, still)).body,
    'Elsewhere',
    'a clip saved on one node is served by the other',
  );

  const clip = await install.add(newsroom.url, { every: 1000 });
  await newsroom.hold();
  const workers = await Promise.all([startWorker(t, shared), startWorker(t, shared)]);
  newsroom.isHolding = false;
  firstWorker.child.kill('SIGKILL');
  await assertEveryEditionOnce(t, newsroom, install, clip);

  relay.down();
  await Promise.all(workers.map((worker) => worker.logged(({ msg }) => msg.startsWith('jobs paused'))));
  t.equal((await throughProxy(nodeB, `${still}?ruled`)).rule, 'file', 'the rule files keep serving');
  newsroom.isHolding = false;
  await relay.up();
  await Promise.all(workers.map((worker) => worker.logged(({ msg }) => msg === 'jobs resumed')));
  await assertEveryEditionOnce(t, newsroom, install, clip);
  t.equal((await throughProxy(nodeA, still)).rule, 'still');
});
