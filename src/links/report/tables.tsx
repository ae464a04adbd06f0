/** Tables that the HTML file and the portal share. */
import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { Link, Page } from '../audit.js';
import { figure, type Rows } from './figures.js';

export type Shorten = (url: string) => string;

/** What a crawled page wrote is a link only if it is a web address. */
export function Address({ url, short }: { url: string; short: Shorten }): JSX.Element {
  if (!/^https?:\/\//.test(url)) return <span>{url}</span>;
  return (
    <a href={url} rel="noreferrer">
      {short(url)}
    </a>
  );
}

/** On a narrow screen each row of a `listing` becomes a block, and its cells take their labels along. */
export function Listing({
  head,
  rows,
  kind = 'listing',
}: {
  head: readonly string[];
  rows: readonly (readonly Child[])[];
  kind?: string;
}): JSX.Element {
  return (
    <table class={`audit ${kind}`}>
      {head.length > 0 && (
        <thead>
          <tr>
            {head.map((label) => (
              <th scope="col">{label}</th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell, column) => (
              <td data-label={head[column]}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Figures({
  head = [],
  rows,
}: {
  head?: readonly string[] | undefined;
  rows: Rows;
}): JSX.Element {
  return <Listing kind="figures" head={head} rows={rows} />;
}

function Status({ status, reason }: Pick<Link | Page, 'status' | 'reason'>): JSX.Element {
  return (
    <>
      <span class={`status ${status}`}>{status}</span> {reason && <small>{reason}</small>}
    </>
  );
}

export const LINK_HEAD = ['Page and line', 'Anchor', 'Destination', 'Status', 'Cases'];
export const PAGE_HEAD = ['Page', 'Status', 'Bytes'];

export function LinkTable({
  links,
  short,
}: {
  links: readonly (Link & { before?: Pick<Link, 'cases'> })[];
  short: Shorten;
}): JSX.Element {
  const rows = links.map((link) => {
    const [was, now] = [link.before ?? link, link].map(({ cases }) => cases.join(', '));
    return [
      <span>
        <Address url={link.source} short={short} />:{link.line}
      </span>,
      short(link.anchor),
      <Address url={link.destination} short={short} />,
      <Status status={link.status} reason={link.reason} />,
      was === now ? now : `${was || 'none'} → ${now || 'none'}`,
    ];
  });
  return <Listing kind="listing of-links" head={LINK_HEAD} rows={rows} />;
}

export function PageTable({ pages, short }: { pages: readonly Page[]; short: Shorten }): JSX.Element {
  const rows = pages.map(({ url, status, reason, bytes }) => [
    <Address url={url} short={short} />,
    <Status status={status} reason={reason} />,
    figure(bytes),
  ]);
  return <Listing head={PAGE_HEAD} rows={rows} />;
}
