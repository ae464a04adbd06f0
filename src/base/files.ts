import { createReadStream } from 'node:fs';
import { codeOf, messageOf, SubpageError } from './errors.js';
import { type LimitName, type Limits, overLimit } from './limits.js';

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
};

export function unreadable(path: string, cause: unknown): SubpageError {
  if (cause instanceof SubpageError) return cause;
  const reason = REASONS[codeOf(cause) ?? ''] ?? messageOf(cause);
  return new SubpageError('bad-input', `Cannot read ${path}: ${reason}.`, { cause });
}

/** All of a stream, which is called `what` in the refusal as soon as it passes the limit. */
export async function readWithin(
  stream: AsyncIterable<Buffer>,
  what: string,
  limit: LimitName,
  limits: Limits,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.length;
    if (length > limits[limit]) throw overLimit(what, limit, limits);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, length);
}

export function readFileWithin(path: string, limit: LimitName, limits: Limits): Promise<Buffer> {
  return readWithin(createReadStream(path), path, limit, limits).catch((error: unknown) => {
    throw unreadable(path, error);
  });
}
