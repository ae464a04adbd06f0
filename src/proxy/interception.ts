import { LRUCache } from 'lru-cache';
import type { Identity } from '../base/identity.js';
import type { Settings } from '../base/settings/schema.js';
import type { Pipeline } from '../pipeline/pipeline.js';
import { canonicalHost, type HostMatcher, hostMatcher } from '../upstream/host-pattern.js';

/**
 * An app that pins its certificate completes the handshake and only then hangs up. So may a browser's spare
 * connection, or a person who looks at the certificate; only a run of them counts as a rejection.
 */
const HANG_UPS_THAT_REJECT = 5;

const REMEMBERED = 100_000;

/** One client's wish for a tunnel to one host. Devices behind one address differ at most by their user. */
export interface Approach {
  readonly address: string;
  readonly user: Identity | undefined;
  readonly host: string;
}

/** Decides whose TLS we answer ourselves, and remembers the clients that will not have it. */
export interface Interception {
  wanted(approach: Approach): Promise<boolean>;
  isRejected(approach: Approach): boolean;
  noteRejection(approach: Approach): void;
  /** The client hung up straight after the handshake. True when that makes a rejection. */
  noteHangUp(approach: Approach): boolean;
  noteUse(approach: Approach): void;
  /** The client has shown that it trusts our CA. */
  forgive(address: string): void;
}

/** `*.example.com` covers example.com too, as people expect of such a list. */
function siteMatcher(patterns: readonly string[]): HostMatcher {
  return hostMatcher(patterns.flatMap((pattern) => [pattern, pattern.replace(/^\*\./, '')]));
}

export function createInterception(
  settings: Settings['intercept'],
  pipeline: Pick<Pipeline, 'intercepts'>,
): Interception {
  const optedIn = siteMatcher(settings.hosts);
  const exempt = siteMatcher(settings.exempt);
  const memory = { maxSize: REMEMBERED, sizeCalculation: () => 1, ttl: Math.max(1, settings.backOff) };
  const strikes = new LRUCache<string, { count: number; at: number }>(memory);
  const forgivenAt = new LRUCache<string, number>(memory);
  const keyOf = ({ address, user, host }: Approach): string => `${address} ${user?.id ?? ''} ${host}`;

  function strikesOf(approach: Approach): number {
    const entry = strikes.get(keyOf(approach));
    return entry && entry.at > (forgivenAt.get(approach.address) ?? 0) ? entry.count : 0;
  }

  function setStrikes(approach: Approach, count: number): void {
    strikes.set(keyOf(approach), { count, at: performance.now() });
  }

  return {
    async wanted({ host, user }) {
      const name = canonicalHost(host);
      return !exempt(name, 0) && (optedIn(name, 0) || pipeline.intercepts(host, user));
    },
    isRejected: (approach) => strikesOf(approach) >= HANG_UPS_THAT_REJECT,
    noteRejection: (approach) => setStrikes(approach, HANG_UPS_THAT_REJECT),
    noteHangUp(approach) {
      const count = strikesOf(approach) + 1;
      setStrikes(approach, count);
      return count === HANG_UPS_THAT_REJECT;
    },
    noteUse(approach) {
      if (strikesOf(approach) < HANG_UPS_THAT_REJECT) strikes.delete(keyOf(approach));
    },
    forgive: (address) => void forgivenAt.set(address, performance.now()),
  };
}
