/** SOURCE on the command line: a URL, a file, or `-` for standard input. */
import { basename } from 'node:path';
import { SubpageError } from '../base/errors.js';
import { readFileWithin, readWithin } from '../base/files.js';
import type { LimitName, Limits } from '../base/limits.js';
import type { Settings } from '../base/settings/schema.js';
import type { SourceRequest } from '../pipeline/read.js';
import type { PageSource } from '../pipeline/visit.js';

export function isWebUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

export function readInput(path: string, limits: Limits, limit: LimitName = 'inflatedBytes'): Promise<Buffer> {
  return path === '-'
    ? readWithin(process.stdin, 'The input', limit, limits)
    : readFileWithin(path, limit, limits);
}

/** Stands for a file's address when none is given. */
export function placeholderUrl(source: string): string {
  return `http://localhost/${source === '-' ? '' : encodeURIComponent(basename(source))}`;
}

/** `url` is the address that a file came from. */
export async function readSource(
  source: string,
  options: Omit<SourceRequest, 'url'> & { url?: string | undefined; settings: Settings },
): Promise<PageSource> {
  const { settings, url = placeholderUrl(source) } = options;
  if (!isWebUrl(source))
    return { bytes: await readInput(source, settings.limits), url, defaultCharset: 'utf-8' };
  if (!URL.canParse(source)) throw new SubpageError('bad-input', `${source} is not a valid URL.`);
  const [{ withOutbound }, { fetchSource }] = await Promise.all([
    import('./wiring/outbound.js'),
    import('../pipeline/read.js'),
  ]);
  return withOutbound(settings, ({ upstream, browser }) =>
    fetchSource({ ...options, url: source }, upstream, browser),
  );
}
