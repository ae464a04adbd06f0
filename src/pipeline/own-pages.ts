/** Fits pages of our own making to a device: the portal's, and errors. */
import { STATUS_CODES } from 'node:http';
import { toSubpageError } from '../base/errors.js';
import { escapeMarkup } from '../base/escape.js';
import type { Identity } from '../base/identity.js';
import type { Limits } from '../base/limits.js';
import { randomToken } from '../base/tokens.js';
import { isSmall, type Profile } from '../devices/profile.js';
import { marksOf, PART_TOKEN_BYTES, type Paging, type Part } from './device/paging.js';
import { asBuffer, ownSource } from './treatments/treatment.js';
import type { Answer, Plan, Visit } from './visit.js';
import type { WorkPool } from './work/pool.js';

export interface OwnPageOptions {
  readonly url: string | URL;
  readonly profile: Profile;
  readonly kind: 'portal' | 'region';
  readonly user?: Identity | undefined;
  /** Added to the links between parts. */
  readonly query?: string | undefined;
}

export interface OwnPages {
  /** The first part of a portal page. Its links to other origins lead through the gateway. */
  fit(html: string, options: OwnPageOptions): Promise<Part>;
  /** What `/part/TOKEN/N` shows. */
  part(token: string, number: number, user: Identity | undefined): Promise<Part>;
  /** A short, plain page in the device's markup. */
  errorAnswer(
    error: unknown,
    visit: Pick<Visit, 'url'>,
    plan: Pick<Plan, 'profile' | 'rule'>,
  ): Promise<Answer>;
}

export function createOwnPages({
  pool,
  paging,
  limits,
}: {
  pool: WorkPool;
  paging: Paging;
  limits: Limits;
}): OwnPages {
  async function fit(html: string, { url, profile, kind, user, query }: OwnPageOptions): Promise<Part> {
    const { href, origin } = new URL(url);
    const token = randomToken(PART_TOKEN_BYTES);
    const links = { origins: { [origin]: '' }, gateway: '/go/' };
    const partUrl = `/part/${token}/{n}${query ? `?${query}` : ''}`;
    const fitted = await pool.fit({
      source: ownSource(html, href),
      options: { profile, url: href, kind, links, partUrl },
      limits,
    });
    const { contentType = 'text/html', parts = [] } = fitted ?? {};
    if (parts.length > 1)
      await paging.keep({ token, contentType, parts: parts.map(asBuffer) }, marksOf(user?.id, {}));
    return { contentType, body: asBuffer(parts[0] ?? Buffer.alloc(0)) };
  }

  return {
    fit,
    part: (token, number, user) => paging.part(token, number, marksOf(user?.id, {})),
    async errorAnswer(thrown, { url }, { profile, rule }) {
      const { status, message, kind } = toSubpageError(thrown);
      const title = `${status} ${STATUS_CODES[status]}`;
      const html = `<!doctype html>\n<meta name="viewport" content="width=device-width"><title>${title}</title>\n<h1>${title}</h1>\n<p>${escapeMarkup(message)}</p>\n`;
      const { contentType, body } = isSmall(profile)
        ? await fit(html, { url, profile, kind: 'portal' })
        : { contentType: 'text/html; charset=utf-8', body: Buffer.from(html) };
      const headers = {
        'content-type': contentType,
        'content-length': body.length,
        'cache-control': 'no-store',
        ...(kind === 'busy' && { 'retry-after': '2' }),
      };
      return { status, headers, body, report: { profile: profile.name, rule: rule?.name, error: thrown } };
    },
  };
}
