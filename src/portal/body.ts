import type { SubpageError } from '../base/errors.js';
import { type Limits, overLimit } from '../base/limits.js';
import type { PortalContext } from './feature.js';

/** Reads the whole body within the limit, and leaves it where `c.req.arrayBuffer` and its kin find it. */
export async function readBody(c: PortalContext, limits: Limits): Promise<void> {
  if (c.req.method === 'GET' || c.req.method === 'HEAD') return;
  const tooLarge = (): SubpageError => overLimit('What you sent', 'formBytes', limits);
  if (Number(c.req.header('content-length')) > limits.formBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of c.env.incoming.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > limits.formBytes) throw tooLarge();
    chunks.push(chunk);
  }
  const { method, url } = c.req;
  const { headers, signal } = c.req.raw;
  c.req.raw = new Request(url, { method, headers, signal, body: Buffer.concat(chunks) });
}
