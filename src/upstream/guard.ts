/** The address guard's decision. It does no I/O: `dialer.ts` asks it about each address before dialling. */
import ipaddr from 'ipaddr.js';
import { SubpageError } from '../base/errors.js';
import type { Settings } from '../base/settings/schema.js';
import { hostMatcher } from './host-pattern.js';

export interface Destination {
  readonly host: string;
  readonly port: number;
  /** Whether a client chooses the bytes that are sent, as after CONNECT. */
  readonly tunnel: boolean;
}

/** The refusal, if any. `address` is missing when only the upstream proxy can resolve the host. */
export type Guard = (destination: Destination, address: string | undefined) => SubpageError | undefined;

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Scope = 'public' | 'loopback' | 'private' | 'link-local' | 'reserved';

const SCOPES: Readonly<Record<string, Scope>> = {
  unicast: 'public',
  loopback: 'loopback',
  unspecified: 'loopback',
  linkLocal: 'link-local',
  private: 'private',
  uniqueLocal: 'private',
  deprecatedSiteLocal: 'private',
  carrierGradeNat: 'private',
};

/** Clouds hand out credentials at link-local addresses, and at these, which would not be taken for such. */
const CLOUD_METADATA = new Set(['100.100.100.200', '168.63.129.16', 'fd00:ec2::254']);

/** IPv6 networks that carry an IPv4 address, with the byte at which it starts. */
const CARRIERS = Object.entries({
  '::ffff:0:0/96': 12,
  '::ffff:0:0:0/96': 12,
  '64:ff9b::/96': 12,
  '2002::/16': 2,
}).map(([network, offset]) => ({ network: ipaddr.IPv6.parseCIDR(network), offset }));

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');

/** Mail, shell and chat servers would read the lines of an HTTP request as commands. */
const NOT_HTTP_PORTS = new Set([21, 22, 23, 25, 110, 119, 143, 465, 587, 6667]);

function scopeOf(address: Address): Scope {
  if (CLOUD_METADATA.has(address.toString())) return 'link-local';
  const scope = SCOPES[address.range()] ?? 'reserved';
  if (address instanceof ipaddr.IPv4) return scope;
  const carrier = CARRIERS.find(({ network }) => address.match(network));
  if (carrier)
    return scopeOf(new ipaddr.IPv4(address.toByteArray().slice(carrier.offset, carrier.offset + 4)));
  return scope === 'public' && !address.match(GLOBAL_UNICAST) ? 'reserved' : scope;
}

function refusal(what: string, remedy: string): SubpageError {
  return new SubpageError(
    'forbidden',
    `Subpage does not ${what}. Its operator can allow that with ${remedy}.`,
  );
}

export function createGuard(
  settings: Pick<Settings['upstream'], 'allowPrivate' | 'allow' | 'tunnelPorts'>,
): Guard {
  const named = hostMatcher(settings.allow);
  return ({ host, port, tunnel }, address) => {
    if (named(host, port) || (address !== undefined && named(address, port))) return undefined;
    const scope = address === undefined ? 'public' : scopeOf(ipaddr.parse(address.replace(/%.*/, '')));
    if (scope !== 'public') {
      const local = scope === 'loopback' || scope === 'private';
      if (local && settings.allowPrivate) return undefined;
      const remedy = local ? '--allow-private or upstream.allow' : 'upstream.allow';
      return refusal(`connect to ${host}, which is a ${scope} address`, remedy);
    }
    if (tunnel) {
      return settings.tunnelPorts.includes(port)
        ? undefined
        : refusal(`open tunnels to port ${port}`, 'upstream.tunnelPorts');
    }
    return NOT_HTTP_PORTS.has(port) ? refusal(`send requests to port ${port}`, 'upstream.allow') : undefined;
  };
}
