import t from 'tap';
import { diffOf } from '../../dist/links/diff.js';
import { compare, publish, publishedSites } from '../../dist/links/shared-base.js';
import { sitesOf } from '../../dist/links/sites.js';
import { linkVersionStore } from '../../dist/store/link-versions.js';
import { openStore } from '../../dist/store/store.js';
import { emptyPostgres, needsPostgres, onEachStore } from '../support/databases.js';
import { startOrigin } from '../support/origin.js';
import { answer, linksTo, openAudits, QUICK } from './support.js';

const anchors = (diff) =>
  Object.fromEntries(
    Object.entries(diff).map(([change, links]) => [change, links.map(({ anchor }) => anchor)]),
  );

onEachStore(t, 'versions are stored, compared, edited and deleted', async (t, store) => {
  const { sites, crawl } = await openAudits(t, store);
  const pages = {
    '/': linksTo('dies', 'mends', 'old', 'twice'),
    '/dies': '',
    '/old': '',
    '/twice': '<p id="\0&#0;">',
  };
  const { url } = await startOrigin(t, pages);
  const first = await crawl(url);
  Object.assign(pages, { '/': linksTo('dies', 'mends', 'twice', 'twice'), '/dies': undefined, '/mends': '' });
  const { site, version, ...second } = await crawl(url);
  t.strictSame(await sites.audit(version), second);
  t.strictSame(anchors(diffOf(await sites.audit(first.version), second)), {
    newlyDead: ['dies'],
    mended: ['mends'],
    added: ['twice'],
    removed: ['old'],
    reclassified: ['twice'],
  });

  await sites.edit(site, { field: 'edu' });
  await sites.setNote(site, first.version, 'frames');
  await sites.removeVersion(version);
  await crawl(url);
  t.has(await sites.get(url), {
    field: 'edu',
    changedBy: 'ann',
    versions: [{ number: 1, note: 'frames' }, { number: 3 }],
  });
  t.strictSame(await sitesOf(store, { id: 'someone', name: 'bob' }).list(), []);
  await sites.remove(site);
  t.strictSame(await linkVersionStore(store).targets(first.version.id), []);
});

t.test('resuming retries only what is asked for', async (t) => {
  const { sites, crawl, run } = await openAudits(t);
  const pages = { '/': linksTo('late', 'broken', 'gone'), '/late': answer(408), '/broken': answer(500) };
  const origin = await startOrigin(t, pages);
  const before = await crawl(origin.url);
  t.has(before.totals, { timedOutPages: 1, errorPages: 1, deadPages: 1 });
  Object.assign(pages, { '/late': linksTo('./'), '/broken': '' });
  origin.requests.length = 0;
  await sites.reopen(before.version, QUICK, ['timed-out']);
  const after = await run(before.version);
  t.strictSame(
    origin.requests.map(({ url }) => url),
    ['/robots.txt', '/late'],
  );
  t.has(after.totals, { readPages: 2, timedOutPages: 0, errorPages: 1 });
  t.strictSame(
    diffOf(after, before).removed,
    [],
    'the links of a page that timed out are not called removed',
  );
});

t.test('a silent page times out, and a stopped crawl ends', async (t) => {
  const { sites, crawl, run } = await openAudits(t);
  const origin = await startOrigin(t, () => {});
  t.has((await crawl(origin.url, { timeout: 50, ignoreRobots: true })).pages, [{ status: 'timed-out' }]);
  const { version } = await sites.begin(origin.url, QUICK);
  origin.server.once('request', () => sites.stop(version));
  await t.rejects(run(version), /was stopped/);
});

t.test('the shared base', needsPostgres, async (t) => {
  const base = await openStore({ database: await emptyPostgres(t) });
  t.teardown(() => base.close());
  const { store, sites, crawl } = await openAudits(t);
  const origin = await startOrigin(t, {
    '/a/': linksTo('./'),
    '/b/': linksTo('./', './', 'gone'),
    '/c/': '',
    '/late/': linksTo('x'),
    '/late/x': answer(408),
  });
  async function crawled(folder, record, options) {
    const { site, version } = await crawl(`${origin.url}/${folder}/`, options);
    await sites.edit(site, record);
    return [await sites.get(site.id), version];
  }
  await t.rejects(publish(store, base, ...(await crawled('late', {}))), /timed out \(1\)/);
  await t.rejects(publish(store, base, ...(await crawled('b', {}, { maxPages: 1 }))), /unread \(1\)/);

  const a = await crawled('a', { field: 'edu', language: 'eng' });
  const { sql } = await import('kysely');
  await sql`alter table link_targets add constraint broken check (position < 0)`.execute(base.tables());
  await t.rejects(publish(store, base, ...a));
  t.strictSame(await publishedSites(base), [], 'a failure leaves nothing behind');
  await sql`alter table link_targets drop constraint broken`.execute(base.tables());

  const both = await Promise.all([publish(store, base, ...a), publish(store, base, ...a)]);
  t.strictSame(both.map(({ isNew }) => isNew).sort(), [false, true]);
  const [{ versions }] = await publishedSites(base);
  t.equal(versions.length, 1);
  t.strictSame(await sitesOf(base, { name: 'x' }).audit(versions[0]), await sites.audit(a[1]));

  await publish(store, base, ...(await crawled('b', { field: 'edu', language: 'eng' })));
  await publish(store, base, ...(await crawled('c', { field: 'edu', language: 'por' })));
  const { peers, together } = await compare(base, ...a);
  t.strictSame(
    peers.map(({ url }) => url),
    [`${origin.url}/b/`],
  );
  t.has(together, { linksPerPage: 3, deadLinksPerGoodLink: 0.5 });
});
