import type { Pipeline } from '../../pipeline/pipeline.js';
import type { History } from '../archive/history.js';
import { type Clip, clipOptionsSchema } from '../clip.js';
import { type ExportRecord, HEADER } from './format.js';

const iso = (time: number): string => new Date(time).toISOString();
const line = (record: ExportRecord | typeof HEADER): string => `${JSON.stringify(record)}\n`;

export async function* exportLines(
  clips: readonly Clip[],
  { history, pipeline }: { history: History; pipeline: Pipeline },
): AsyncGenerator<string> {
  const written = new Set<string>();
  let versions = 0;
  yield line(HEADER);
  for (const clip of clips) {
    yield line({
      type: 'clip',
      rule: clip.spec,
      options: clipOptionsSchema.strip().parse(clip),
      createdAt: iso(clip.createdAt),
      health: clip.health,
      healthSince: iso(clip.healthSince),
      lostAt: clip.lostAt === undefined ? undefined : iso(clip.lostAt),
      checkedAt: clip.checkedAt === undefined ? undefined : iso(clip.checkedAt),
      readVersion: clip.readVersion,
      bytesIn: clip.bytesIn,
      bytesSaved: clip.bytesSaved,
      learned: await pipeline.memoryOf(clip.rule),
    });
    for await (const version of history.versions(clip)) {
      for (const { hash, type, bytes } of await history.assets(clip, version)) {
        if (!written.has(hash))
          yield line({ type: 'file', hash, mediaType: type, base64: bytes.toString('base64') });
        written.add(hash);
      }
      yield line({ type: 'version', ...version, at: iso(version.at) });
      versions += 1;
    }
  }
  yield line({ type: 'end', clips: clips.length, versions });
}
