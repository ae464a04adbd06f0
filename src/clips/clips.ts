/** Everything that a user can do with their clips. Each call is scoped by the user's id. */
import { toSubpageError } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Settings } from '../base/settings/schema.js';
import { sha256 } from '../base/tokens.js';
import type { Browser } from '../browser/browser.js';
import type { Pipeline } from '../pipeline/pipeline.js';
import type { PageSource } from '../pipeline/visit.js';
import type { RuleSpec } from '../rules/rule.js';
import { createArchiveStore } from '../store/clip-archive.js';
import { createClipStore } from '../store/clips.js';
import type { Store } from '../store/store.js';
import type { Upstream } from '../upstream/upstream.js';
import { type Clip, ruleIdOf } from './clip.js';
import { type ClipDraft, createLibrary, type Library } from './library.js';
import { createLookup, type Lookup } from './lookup.js';
import { createUsageMeter, type UsageMeter } from './usage.js';

export interface ClipReading {
  readonly clip: Clip;
  /** `found` is today's page. For the others, `html` is that of the last good version, or empty. */
  readonly status: 'found' | 'lost' | 'failed';
  /** Foreign markup with absolute URLs. Sanitise it before it is shown. */
  readonly html: string;
  readonly text: string;
  readonly url: string;
  /** When the page looked like this. */
  readonly at: number;
  /** A sentence, unless the status is `found`. */
  readonly problem?: string | undefined;
}

export type ClipHealth = Pick<Clip, 'id' | 'userId' | 'name' | 'health' | 'healthSince' | 'error'> & {
  readonly host: string | undefined;
};

/** `source` is the page as the user saw it, which saves fetching it again for the first version. */
interface Picked {
  readonly source?: PageSource | undefined;
}

export interface Clips extends Library, Pick<Lookup, 'rulesFor'>, Pick<UsageMeter, 'served'> {
  add(userId: string, draft: ClipDraft, picked?: Picked): Promise<Clip>;
  /** Keeps the clip's name, options and history. */
  repick(userId: string, id: string, spec: RuleSpec, picked?: Picked): Promise<Clip>;
  /** Reads the clip from its site, marks it as read, and counts the bytes saved. */
  read(userId: string, id: string, options?: { signal?: AbortSignal; fresh?: boolean }): Promise<ClipReading>;
  healthOfAll(): Promise<ClipHealth[]>;
  close(): Promise<void>;
}

export interface ClipsOptions {
  readonly store: Store;
  readonly settings: Settings;
  readonly log: Log;
  readonly pipeline: Pipeline;
  readonly upstream: Upstream;
  readonly browser: Browser;
}

export function createClips({ store, settings, log, pipeline }: ClipsOptions): Clips {
  const rows = createClipStore(store);
  const archive = createArchiveStore(store);
  const lookup = createLookup({ rows, log });
  const meter = createUsageMeter({ rows, log });
  const library = createLibrary({ rows, archive, settings: settings.archive, onEdit: lookup.forget });

  return {
    ...library,
    rulesFor: lookup.rulesFor,
    served: meter.served,
    close: meter.flush,
    async add(userId, draft) {
      await library.addAll(userId, [draft]);
      return library.named(userId, draft.spec.name);
    },
    repick: (userId, id, spec) => library.update(userId, id, { spec }),
    async remove(userId, id) {
      await library.remove(userId, id);
      await pipeline.forget(ruleIdOf(id));
    },
    async read(userId, id, options) {
      const clip = await library.get(userId, id);
      const empty = { html: '', text: '', url: clip.url ?? '', at: Date.now() };
      try {
        const { status, html, text, url, health, bytesIn } = await pipeline.read(clip.rule, options);
        const usage = { bytesIn, bytesOut: Buffer.byteLength(html), readHash: sha256(text) };
        await rows.addUsage(
          id,
          status === 'found' ? { ...usage, health } : { bytesIn: 0, bytesOut: 0, health },
        );
        const reading = { ...empty, clip: await library.get(userId, id), html, text, url };
        if (status === 'found') return { ...reading, status };
        return { ...reading, status: 'lost', problem: "The region is not on today's page." };
      } catch (error) {
        return { ...empty, clip, status: 'failed', problem: toSubpageError(error).message };
      }
    },
    async healthOfAll() {
      return (await rows.healthOfAll()).map(({ id, name, health, ...row }) => ({
        id,
        userId: row.user_id,
        name,
        host: row.host ?? undefined,
        health,
        healthSince: row.health_since,
        error: row.error ?? undefined,
      }));
    },
  };
}
