/** WML 1.1: one card in each deck, made of paragraphs. */
import type { Profile } from '../../devices/profile.js';
import { charsetNamed } from '../charset.js';
import { type Block, type Content, controlsIn, emboldened, isHeading, type Link } from '../flow/flow.js';
import { createPen, type Part, type Piece } from '../layout/piece.js';
import {
  anchorMark,
  type Cover,
  type Dialect,
  escapeXml,
  type InlineWriter,
  inlinePieces,
  MOST_PARTS,
  navigationLinks,
  quoted,
} from './dialect.js';
import { linesOf } from './lines.js';
import { createWmlFormWriter } from './wml-form.js';

const DOCTYPE =
  '<!DOCTYPE wml PUBLIC "-//WAPFORUM//DTD WML 1.1//EN" "http://www.wapforum.org/DTD/wml_1.1.xml">';
const TAGS = { bold: 'b', italic: 'i', underline: 'u' };

/** Many handsets have no key for going back unless the deck gives it one. */
const BACK = '<do type="prev" label="Back"><prev/></do>';

/** A single dollar sign would name a variable. */
function escapeWml(text: string): string {
  return escapeXml(text).replaceAll('$', () => '$$');
}

export function createWmlDialect(profile: Profile, partUrl: (number: number) => string): Dialect {
  const pen = createPen({
    charset: charsetNamed(profile.charset),
    transliterate: profile.transliterate,
    escape: escapeWml,
  });
  const lineBreak = pen.atom('<br/>\n');

  function link({ href, target }: Link, children: Piece[]): Piece[] {
    const open = (address: string): string => `<a href=${quoted(pen, address)}>`;
    const hints = { keep: true, otherwise: () => children };
    // In WML a fragment names a card.
    if (target === undefined) return [pen.box(open(href.replace(/#.*/s, '')), '</a>', children, hints)];
    const elsewhere = (part: Part): number | undefined => {
      const number = part.numberOfPartWith(anchorMark(target));
      return number === part.number ? undefined : number;
    };
    const late = (write: (number: number) => string) => ({
      most: pen.sizeOf(write(MOST_PARTS)),
      write(part: Part): string {
        const number = elsewhere(part);
        return number === undefined ? '' : write(number);
      },
    });
    return [
      pen.box(
        late((number) => open(partUrl(number))),
        late(() => '</a>'),
        children,
        hints,
      ),
    ];
  }

  function body(blocks: readonly Block[]): Piece[] {
    const control = createWmlFormWriter(pen, blocks.flatMap(controlsIn));
    function content(item: Content): Piece[] {
      if (item.type === 'break') return [lineBreak];
      if (item.type === 'control') return control(item.control);
      if (item.type === 'anchor') return [pen.atom('', { mark: anchorMark(item.id), leads: true })];
      if (item.type === 'text') {
        return item.text
          .split('\n')
          .flatMap((line, index) => (index > 0 ? [lineBreak, pen.text(line)] : [pen.text(line)]));
      }
      const markup = `<img src=${quoted(pen, item.src)} alt="${pen.readable(item.alt)}"/>`;
      return [pen.atom(markup, { otherwise: () => [pen.text(item.alt)] })];
    }
    const writer: InlineWriter = { pen, tags: TAGS, stylesInLinks: false, link, content };

    return linesOf(blocks).map((line) => {
      const runs = isHeading(line) ? emboldened(line.runs) : line.runs;
      const children = [pen.text(line.lead.trimStart()), ...inlinePieces(runs, writer)];
      const isEmpty = children.every((child) => child.size === 0);
      return pen.box(isEmpty ? '' : '<p>', isEmpty ? '' : '</p>\n', children, {
        keep: true,
        leads: isEmpty || isHeading(line),
      });
    });
  }

  function document(cards: string, { title, refresh, paging }: Cover): string {
    const start = `<?xml version="1.0" encoding="${profile.charset}"?>\n${DOCTYPE}\n<wml><card`;
    const timer = refresh
      ? ` ontimer=${quoted(pen, refresh.href)}><timer value="${refresh.seconds * 10 || 1}"/>`
      : '>';
    const foot = paging ? `<p>${navigationLinks(pen, paging)}</p>` : '';
    return `${start}${title && ` title="${pen.readable(title)}"`}${timer}${BACK}\n${cards}${foot}</card></wml>\n`;
  }

  return { mediaType: 'text/vnd.wap.wml', pen, hasTables: false, hasImages: true, body, document };
}
