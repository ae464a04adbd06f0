/** A page for a small device: tag list, flow, pieces in the device's markup, parts. */
import { SubpageError } from '../base/errors.js';
import type { Profile } from '../devices/profile.js';
import { baseUrlOf, languageOf, titleOf } from '../html/metadata.js';
import { parseHtml } from '../html/parse.js';
import { ancestorsOf, type TagList } from '../html/tag-list.js';
import { type Block, paragraph, textRun } from './flow/flow.js';
import { readFlow } from './flow/read.js';
import { oneLine } from './flow/writer.js';
import { readForms } from './forms/read-forms.js';
import { LEAST_ROOM, paginate } from './layout/paginate.js';
import { isWeb, parseRefresh, resolveUrl, type UrlWriter, writeUrl } from './links.js';
import { type Cover, type Dialect, MOST_PARTS } from './markups/dialect.js';
import { createHtmlDialect } from './markups/html.js';
import { createTextDialect } from './markups/text.js';
import { createWmlDialect } from './markups/wml.js';
import type { PageOptions, WrittenPage } from './page-options.js';
import { hiddenElements } from './source/hidden.js';
import { withoutScripting } from './source/noscript.js';

/** The header's URLs are resolved against this, which is then taken off again. */
const HEADER_ORIGIN = 'http://header.invalid';

/** The share of a part that its title, and a refresh, may each take. */
const HEAD_SHARE = 1 / 24;
const LONGEST_TITLE = 200;

function dialectFor(profile: Profile, partUrl: (number: number) => string): Dialect {
  if (profile.markup === 'text') return createTextDialect(profile);
  return profile.markup === 'wml' ? createWmlDialect(profile, partUrl) : createHtmlDialect(profile, partUrl);
}

function blocksOf(
  source: TagList,
  options: PageOptions,
  dialect: Dialect,
  write: UrlWriter,
  keyPrefix = '',
): Block[] {
  const { profile, url, kind, images = profile.images, formFields, siteCharset = source.charset } = options;
  const page = withoutScripting(source);
  const screen = dialect.hasImages && images !== 'off' ? profile.image : undefined;
  const embedding = { page, url, base: baseUrlOf(page, url), write, screen };
  return readFlow({
    ...embedding,
    columns: profile.columns,
    hasTables: dialect.hasTables,
    isHidden: hiddenElements(page, { clutter: kind !== 'region' }),
    controls: readForms({ ...embedding, keyPrefix, formFields, siteCharset, deviceCharset: profile.charset }),
  });
}

function headerBlocks({ header, profile }: PageOptions, dialect: Dialect): Block[] {
  if (!header) return [];
  const options = {
    profile,
    url: `${HEADER_ORIGIN}/`,
    kind: 'portal',
    siteCharset: profile.charset,
  } as const;
  const write: UrlWriter = (url) => writeUrl(url, { origins: { [HEADER_ORIGIN]: '' } });
  return blocksOf(parseHtml(header), options, dialect, write, 'h');
}

/** One that leads to another page. A page that only reloads itself would waste the device's air time. */
function refreshOf(page: TagList, url: string, write: UrlWriter): Cover['refresh'] {
  const meta = page
    .named('meta')
    .filter((at) => page.attribute(at, 'http-equiv')?.toLowerCase() === 'refresh')
    .find((at) => !ancestorsOf(page, at).some((up) => page.name(up) === 'template'));
  const refresh = meta === undefined ? undefined : parseRefresh(page.attribute(meta, 'content') ?? '');
  const target = resolveUrl(refresh?.address, baseUrlOf(page, url));
  const href = target && isWeb(target) ? write(target, 'link') : undefined;
  return refresh && href ? { seconds: Math.min(refresh.seconds, 86_400), href } : undefined;
}

function titleWithin(page: TagList, { pen }: Dialect, bytes: number): string {
  const whole = [...oneLine(titleOf(page).slice(0, LONGEST_TITLE))];
  const shown = [...whole];
  while (pen.sizeOf(pen.readable(shown.join(''))) > bytes) shown.pop();
  return shown.length < whole.length ? `${shown.join('').trimEnd()}...` : whole.join('');
}

export function smallPage(page: TagList, options: PageOptions, write: UrlWriter): WrittenPage {
  const { profile, url } = options;
  const pageSize = (options.partUrl && profile.pageSize) || Number.POSITIVE_INFINITY;
  const partUrl = (number: number): string => options.partUrl?.replaceAll('{n}', String(number)) ?? '';
  const dialect = dialectFor(profile, partUrl);
  const { pen } = dialect;

  const refresh = refreshOf(page, url, write);
  const onward = refresh ? [paragraph('p', [{ ...textRun('Continue'), link: { href: refresh.href } }])] : [];
  const pieces = dialect.body([
    ...headerBlocks(options, dialect),
    ...onward,
    ...blocksOf(page, options, dialect, write),
  ]);
  const cover: Cover = {
    title: titleWithin(page, dialect, pageSize * HEAD_SHARE),
    language: /^[a-z]{2,3}(-[a-z\d]{1,8}){0,2}$/i.exec(languageOf(page) ?? '')?.[0],
    refresh: refresh && refresh.href.length <= 2 * pageSize * HEAD_SHARE ? refresh : undefined,
    notes: [],
  };
  const coverOf = (number: number, count: number, notes: readonly string[]): Cover => {
    const previous = number > 1 ? partUrl(number - 1) : undefined;
    const paging = { number, count, previous, next: number < count ? partUrl(number + 1) : undefined };
    return {
      ...cover,
      notes,
      refresh: number === 1 ? cover.refresh : undefined,
      paging: count > 1 ? paging : undefined,
    };
  };
  const roomBeside = (some: Cover): number =>
    pageSize - pen.sizeOf(dialect.document('', { ...some, notes: [''] }));

  const fitsInOne = pieces.reduce((sum, piece) => sum + piece.size, 0) <= roomBeside(cover);
  const budget = roomBeside(
    fitsInOne ? cover : { ...coverOf(MOST_PARTS - 1, MOST_PARTS, []), refresh: cover.refresh },
  );
  if (!fitsInOne && budget < LEAST_ROOM) {
    throw new SubpageError(
      'limit',
      `The pageSize of profile "${profile.name}" leaves no room beside the links between parts.`,
    );
  }
  const bodies = paginate(pieces, budget, pen);
  return {
    contentType: `${dialect.mediaType}; charset=${profile.charset}`,
    parts: bodies.map(({ body, notes }, index) =>
      pen.charset.encode(dialect.document(body, coverOf(index + 1, bodies.length, notes))),
    ),
  };
}
