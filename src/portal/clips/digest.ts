import { z } from 'zod';
import { listOf } from '../../base/settings/fields.js';
import type { Clips } from '../../clips/clips.js';
import type { ClipReading } from '../../clips/live.js';

export const digestQuery = z.object({
  clip: listOf(z.string())
    .optional()
    .describe('The ids of clips to read, in place of those chosen for the digest.'),
});

interface DigestOptions {
  readonly userId: string;
  readonly ids: readonly string[] | undefined;
  /** Milliseconds, after which a clip's last version stands in for its site. */
  readonly wait: number;
}

/** Asks all the sites at once. */
export async function readDigest(clips: Clips, { userId, ids, wait }: DigestOptions): Promise<ClipReading[]> {
  const chosen =
    ids ?? (await clips.list(userId)).filter((clip) => clip.digest && clip.url).map(({ id }) => id);
  return Promise.all(
    [...new Set(chosen)].map((id) => clips.read(userId, id, { signal: AbortSignal.timeout(wait) })),
  );
}
