import type { AddressInfo } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { SubpageError } from '../base/errors.js';
import { PORTAL_HOST } from '../base/portal-host.js';
import type { Settings } from '../base/settings/schema.js';
import { portOf } from '../upstream/host-pattern.js';
import { bareHost } from './target.js';

function interfaceAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
}

function namesOf(address: string): string[] {
  const everywhere = address === '0.0.0.0' || address === '::';
  const names = everywhere ? [address, hostname().toLowerCase(), ...interfaceAddresses()] : [address];
  return names.includes('127.0.0.1') || names.includes('::1') ? [...names, 'localhost'] : names;
}

/**
 * Tells whether a URL names this very server. A device that has us as its proxy sends us its requests for
 * the portal too, and fetching those would be a loop, or be refused by the address guard.
 */
export function ownAddressTest(bound: AddressInfo, portal: Settings['portal']): (url: URL) => boolean {
  const names = new Set(namesOf(bound.address));
  const published = portal.publicUrl === undefined ? undefined : new URL(portal.publicUrl);
  // Without its certificate, an https address belongs to whatever stands in front of us.
  const servesPublished =
    published !== undefined && (published.protocol === 'http:' || portal.tls !== undefined);
  return (url) =>
    url.hostname === PORTAL_HOST ||
    (portOf(url) === bound.port && names.has(bareHost(url))) ||
    (servesPublished && url.hostname === published.hostname && portOf(url) === portOf(published));
}

export function parseListenAddress(listen: string): { host: string; port: number } {
  const [, bracketed, plain, port] = /^(?:(?:\[(.+)\]|([^:]*)):)?(\d{1,5})$/.exec(listen.trim()) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new SubpageError('bad-input', `"${listen}" is not HOST:PORT, such as 127.0.0.1:8080 or [::]:8080.`);
  }
  return { host: bracketed || plain || '127.0.0.1', port: Number(port) };
}
