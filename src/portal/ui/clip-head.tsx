import type { JSX } from 'hono/jsx/jsx-runtime';
import type { Clip } from '../../clips/clip.js';
import { Badge, OutLink, PageHead, Tabs, type Tone } from './blocks.js';
import { useView } from './current-view.js';

const HEALTH: Record<Clip['health'], [label: string, tone?: Tone]> = {
  new: ['Not tried yet'],
  found: ['Healthy', 'good'],
  repaired: ['Repaired', 'warn'],
  lost: ['Lost', 'bad'],
};

export function Health({ health, failing }: { health: Clip['health']; failing: boolean }): JSX.Element {
  const [label, tone] = failing && health !== 'lost' ? ['Refresh failed', 'warn' as const] : HEALTH[health];
  return <Badge tone={tone}>{label}</Badge>;
}

/** An address as people say it: with no scheme, "www." or query. */
export function shortAddress(url: string): string {
  return url.replace(/^https?:\/\/(www\.)?|\/?([?#].*)?$/g, '');
}

export function clipTabs(clip: Clip, tab: 'read' | 'history' | 'settings'): JSX.Element {
  const path = `/clips/${clip.id}`;
  return (
    <Tabs
      items={[
        { label: 'Read', href: path, current: tab === 'read' },
        { label: 'History', href: `${path}/history`, current: tab === 'history' },
        { label: 'Settings', href: `${path}/settings`, current: tab === 'settings' },
      ]}
    />
  );
}

/** The title and tabs of every page about one clip. */
export function ClipHead({ clip, tab }: { clip: Clip; tab: 'read' | 'history' | 'settings' }): JSX.Element {
  const { compact } = useView().c.var;
  const lead = (
    <span class="row">
      <Health health={clip.health} failing={clip.error !== undefined} />
      {clip.url && <OutLink url={clip.url}>{shortAddress(clip.url)}</OutLink>}
    </span>
  );
  return (
    <div class="clip-head">
      {compact ? (
        <h1>{clip.name}</h1>
      ) : (
        <PageHead title={clip.name} lead={lead} back={{ href: '/', label: 'My clips' }} />
      )}
      {clipTabs(clip, tab)}
    </div>
  );
}
