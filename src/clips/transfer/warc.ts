/** A clip's history as WARC 1.1. A version is not the page as it was sent, so each is a `resource` record. */
import { WARCRecord, WARCSerializer } from 'warcio';
import type { History } from '../archive/history.js';
import type { Clip } from '../clip.js';

const warcVersion = 'WARC/1.1';

function resource(
  url: string,
  at: number,
  { type, bytes }: { type: string; bytes: Uint8Array },
): Promise<Uint8Array> {
  const date = new Date(at).toISOString();
  const warcHeaders = { 'Content-Type': type };
  return WARCSerializer.serialize(
    WARCRecord.create({ url, date, type: 'resource', warcVersion, warcHeaders }, [bytes]),
  );
}

async function* recordsOf(clip: Clip, history: History): AsyncGenerator<Uint8Array> {
  const info = {
    software: 'Subpage',
    format: 'WARC File Format 1.1',
    description: `The clip "${clip.name}"`,
  };
  yield await WARCSerializer.serialize(WARCRecord.createWARCInfo({ warcVersion }, info));
  for await (const version of history.versions(clip)) {
    const { href } = new URL(version.content.url);
    const bytes = Buffer.from(await history.document(clip, version));
    yield await resource(href, version.at, { type: 'text/html; charset=utf-8', bytes });
    if (version.capture.screenshot) {
      yield await resource(`urn:screenshot:${href}`, version.at, await history.screenshot(clip, version));
    }
  }
}

export async function* warcOf(clips: readonly Clip[], history: History): AsyncGenerator<Uint8Array> {
  for (const clip of clips) yield* recordsOf(clip, history);
}
