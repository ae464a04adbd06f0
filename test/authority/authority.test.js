import { X509Certificate } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { openAuthority } from '../../dist/authority/authority.js';
import { tempFolder } from '../support/temp.js';

const DAY = 86_400_000;
const folder = join(tempFolder(), 'certs');
const keyFile = join(folder, 'ca-key.pem');
const [authority, twin] = await Promise.all([openAuthority(folder), openAuthority(folder)]);
const root = new X509Certificate(authority.certificate);

t.test('there is one authority, whose key only the owner can read', async (t) => {
  t.equal(twin.fingerprint, root.fingerprint256, 'though two started together');
  t.same(readdirSync(folder).sort(), ['ca-key.pem', 'ca.crt']);
  t.equal(readFileSync(join(folder, 'ca.crt'), 'utf8'), authority.certificate);
  t.equal(statSync(keyFile).mode & 0o777, 0o600);
  t.ok(root.ca && Date.parse(root.validTo) > Date.now() + 3650 * DAY);
  chmodSync(keyFile, 0o644);
  t.equal((await openAuthority(folder)).fingerprint, authority.fingerprint);
  t.equal(statSync(keyFile).mode & 0o777, 0o600, 'a loose mode is mended');
});

t.test("leaves follow Apple's rules", async (t) => {
  const ecdsaWithSha256 = Buffer.from('06082a8648ce3d040302', 'hex');
  const long = `${'a'.repeat(60)}.example.test`;
  const names = {
    'Example.Test.': 'DNS:example.test',
    [long]: `DNS:${long}`,
    '127.0.0.1': 'IP Address:127.0.0.1',
    '[::1]': 'IP Address:0:0:0:0:0:0:0:1',
  };
  const serials = new Set();
  for (const [host, subjectAltName] of Object.entries(names)) {
    const leaf = new X509Certificate((await authority.issue(host)).cert);
    t.equal(leaf.subjectAltName, subjectAltName);
    t.ok(leaf.checkIssued(root) && leaf.verify(root.publicKey) && !leaf.ca);
    t.same(leaf.keyUsage, ['1.3.6.1.5.5.7.3.1']);
    t.equal(leaf.publicKey.asymmetricKeyDetails.namedCurve, 'prime256v1');
    t.ok(leaf.raw.includes(ecdsaWithSha256));
    t.ok(
      Date.parse(leaf.validFrom) < Date.now() - DAY &&
        Date.parse(leaf.validTo) - Date.parse(leaf.validFrom) <= 398 * DAY,
    );
    t.match(leaf.serialNumber, /^[1-7][\dA-F]{31}$/);
    serials.add(leaf.serialNumber);
  }
  t.equal(serials.size, 4);
});

t.test('a leaf is made once', async (t) => {
  const contexts = await Promise.all(['a.test', 'A.test', 'b.test'].map(authority.contextFor));
  t.equal(new Set([...contexts, await authority.contextFor('a.test')]).size, 2);
});

t.test('a file that cannot be used is reported, and never replaced', async (t) => {
  const good = readFileSync(keyFile, 'utf8');
  const { key } = await authority.issue('a.test');
  for (const [text, message] of [
    ['', /no readable private key/],
    [key + authority.certificate, /not its certificate's/],
    [good.replace('format 1', 'format 2'), /newer release/],
  ]) {
    writeFileSync(keyFile, text);
    await t.rejects(openAuthority(folder), message);
    t.equal(readFileSync(keyFile, 'utf8'), text);
  }
});
