/** Fits a page to the device of one passage, and keeps its later parts. */
import type { Limits } from '../../base/limits.js';
import { randomToken } from '../../base/tokens.js';
import { isSmall } from '../../devices/profile.js';
import { writeUrl } from '../../transcode/links.js';
import { withControl } from '../control.js';
import { FORM_TOKEN_FIELD, formToken } from '../device/gateway.js';
import { marksOf, PART_TOKEN_BYTES, type Paging } from '../device/paging.js';
import { withCookiesSet } from '../device/plain-cookies.js';
import type { Schemes } from '../device/schemes.js';
import { linksOf, type Passage, rewritesLinks } from '../passage.js';
import type { FitJob } from '../work/fit-source.js';
import type { WorkPool } from '../work/pool.js';
import type { ImageWays } from './image-ways.js';
import { asBuffer, type Content } from './treatment.js';

export type FitRequest = Pick<FitJob, 'source' | 'charset' | 'reader' | 'readerOnly'> & {
  readonly kind: 'region' | 'whole';
  readonly siteCharset?: string | undefined;
};

export type Fitter = (passage: Passage, request: FitRequest) => Promise<Content | undefined>;

/** Whether a page's markup must change for this passage, even with no region to cut out. */
export function needsFitting(passage: Passage): boolean {
  const { profile, rule } = passage;
  return isSmall(profile) || rewritesLinks(passage) || (rule?.images ?? profile.images) === 'off';
}

/** The user, or the gateway's visitor, whose pages these are. */
export function ownerOf({ visit, gateway }: Passage): string | undefined {
  return visit.user?.id ?? gateway?.visitor;
}

/** What a fitted page holds that differs from client to client. */
export function fittingVariant(passage: Passage): string {
  if (!needsFitting(passage)) return '';
  const { visit, gateway, plain, control, headers } = passage;
  return [
    visit.entrance,
    plain,
    control.off,
    visit.user?.id,
    gateway?.visitor,
    headers.cookie,
    headers.authorization,
  ].join(' ');
}

export function createFitter(parts: {
  pool: WorkPool;
  paging: Paging;
  schemes: Schemes;
  imageWays: ImageWays;
  limits: Limits;
  noteCharset(host: string, charset: string): void;
}): Fitter {
  const { pool, paging, schemes, imageWays, limits, noteCharset } = parts;
  return async (passage, { kind, siteCharset, ...job }) => {
    const { visit, profile, rule, gateway, url } = passage;
    const links = linksOf(passage);
    const owner = ownerOf(passage);
    const { cookie, authorization } = visit.headers;
    const isPrivate = cookie !== undefined || authorization !== undefined || visit.method === 'POST';
    const credentials = isPrivate
      ? { authorization, cookie: withCookiesSet(cookie, passage.setCookies) }
      : {};
    const marks = marksOf(owner, credentials);
    const token = randomToken(PART_TOKEN_BYTES);
    // The device must send the same cookies for a private page's parts, so their link keeps its path.
    const partBase = new URL(owner === undefined && isPrivate ? url.origin + url.pathname : url.origin);
    const options = {
      profile,
      url: url.href,
      kind,
      links,
      siteCharset,
      images: rule?.images,
      partUrl: `${writeUrl(withControl(partBase, token), links)}-{n}`,
      formFields: gateway && { [FORM_TOKEN_FIELD]: formToken(gateway, visit.user, url) },
      header: gateway?.addressBox || undefined,
    };
    const fitted = await pool.fit({ ...job, options, limits }, visit.signal);
    if (!fitted) return undefined;
    for (const origin of fitted.secureOrigins) schemes.noteSecure(origin);
    if (rule) imageWays.noteUrls(rule, fitted.imageUrls);
    noteCharset(url.host, fitted.siteCharset);
    const { contentType } = fitted;
    const [body = Buffer.alloc(0), ...later] = fitted.parts.map(asBuffer);
    if (later.length > 0) await paging.keep({ token, contentType, parts: [body, ...later] }, marks);
    return { contentType, body, ownPage: kind === 'region' || job.readerOnly || isSmall(profile) };
  };
}
