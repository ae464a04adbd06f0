/** The routes that operators' tools call. */
import { hostMatcher } from '../../upstream/host-pattern.js';
import type { PortalContext, PortalFeature, Route } from '../feature.js';
import { isForwarded } from '../request.js';

export interface OperationsOptions {
  /** Networks that may read the metrics without signing in. */
  readonly metricsFrom: readonly string[];
  metricsText(): Promise<string>;
  /** Rejects when the database does not answer. */
  pingStore(): Promise<void>;
}

export function operationsFeature({ metricsFrom, metricsText, pingStore }: OperationsOptions): PortalFeature {
  const isListed = hostMatcher(metricsFrom);

  /** A request that a front server or we ourselves passed on has a trusted address and an unknown sender. */
  function mayReadMetrics(c: PortalContext): boolean {
    const { arrival, user } = c.var;
    const isDirect = !arrival.proxied && !isForwarded(c) && c.req.header('via') === undefined;
    return user?.admin === true || (isDirect && isListed(arrival.address, 0));
  }

  const plain = (path: string, answer: (c: PortalContext) => Promise<[number, string]>): Route => ({
    method: 'GET',
    path,
    access: 'public',
    raw: true,
    async handle(c) {
      const [status, body] = await answer(c);
      const type = path === '/metrics' && status === 200 ? 'text/plain; version=0.0.4' : 'text/plain';
      return new Response(body, {
        status,
        headers: { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' },
      });
    },
  });

  return {
    routes: [
      plain('/healthz', async () => [200, 'ok\n']),
      plain('/readyz', () =>
        pingStore().then(
          () => [200, 'ready\n'],
          () => [503, 'The database does not answer.\n'],
        ),
      ),
      plain('/metrics', async (c) =>
        mayReadMetrics(c)
          ? [200, await metricsText()]
          : [403, 'Metrics are for admins, and the networks in metrics.allow.\n'],
      ),
    ],
  };
}
