import { SubpageError } from '../../base/errors.js';
import { parsePage } from '../../html/parse.js';
import type { Outcome, Target } from '../target.js';
import { readPage } from './references.js';
import { type CrawlContext, createRequester } from './requester.js';
import { resolverFor } from './resolve.js';
import { createRobots } from './robots.js';
import { styleReferences } from './styles.js';

const HTML_OR_CSS = /^\s*(text\/(html|css)|application\/xhtml\+xml|$)/i;
const CSS = /^\s*text\/css/i;

/** Asks for a target, and reads what the crawl needs from it. */
export function createVisitor(context: CrawlContext): (target: Target) => Promise<Outcome> {
  const { limits, options } = context;
  const requester = createRequester(context);
  const barred = createRobots(requester);

  function read({ url, role }: Target, body: Buffer, contentType = ''): Partial<Outcome> {
    if (CSS.test(contentType)) {
      return role === 'outside' ? {} : { references: styleReferences(body.toString(), resolverFor(url)) };
    }
    if (contentType === '' && !/^\s*</.test(body.toString('utf8', 0, 512))) return {};
    const page = parsePage(body, { limits, contentType, scripting: false });
    const { ids, references } = readPage(page, url);
    if (role !== 'page') return { ids };
    return { ids, references, bytes: body.length };
  }

  return async (target) => {
    const url = new URL(target.url);
    const refusal = options.ignoreRobots ? undefined : await barred(url);
    if (refusal) return refusal;
    const { body, contentType, gone, ...outcome } = await requester.get(url, HTML_OR_CSS);
    // When our own site is gone, that says nothing about its links.
    if (gone && target.role === 'outside') return { ...outcome, status: 'dead' };
    try {
      return body ? { ...outcome, ...read(target, body, contentType) } : outcome;
    } catch (error) {
      if (!(error instanceof SubpageError || error instanceof RangeError)) throw error;
      return { ...outcome, status: 'error', reason: error.message };
    }
  };
}
