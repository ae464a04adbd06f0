import type { IncomingMessage } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
}

/**
 * A request's body, as a stream that its reader may destroy. An origin can answer or fail before it has read
 * everything; the rest is then discarded, because many clients read no answer until they have sent it all.
 */
export function uploadOf(request: IncomingMessage): Readable | undefined {
  if (!hasBody(request)) return undefined;
  const upload = new PassThrough();
  upload.on('error', () => {}).on('close', () => request.unpipe(upload).resume());
  request.on('error', (error) => upload.destroy(error));
  return request.pipe(upload);
}
