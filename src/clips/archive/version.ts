/** What a version holds. These shapes are stored, and exported, as they are. */
import { z } from 'zod';
import { ruleSchema } from '../../rules/rule.js';
import type { VersionRow } from '../../store/clip-archive-writer.js';
import { foldWords } from './search.js';

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);

/** What the region said. Versions are compared, searched and told apart by this. */
export const contentSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  text: z.string(),
  lines: z.array(z.string()),
  links: z.array(z.string()),
  /** The content hash of each image; null for one that could not be had. */
  images: z.array(hashSchema.nullable()),
});

/** How it looked. `html` and `css` keep the addresses of their files, and `files` says what each held. */
export const captureSchema = z.strictObject({
  html: z.string(),
  css: z.string(),
  lang: z.string().optional(),
  dir: z.string().optional(),
  quirks: z.boolean(),
  files: z.array(z.strictObject({ url: z.string(), hash: hashSchema })).max(2000),
  screenshot: hashSchema.optional(),
  userAgent: ruleSchema.shape.userAgent,
  window: ruleSchema.shape.window,
  rect: ruleSchema.shape.rect,
});

export type Content = z.output<typeof contentSchema>;
export type Capture = z.output<typeof captureSchema>;

export interface Version {
  /** From 1. A number is never used again, even when retention deletes its version. */
  readonly version: number;
  readonly at: number;
  readonly content: Content;
  readonly capture: Capture;
}

export function toVersion({ version, at, content, capture }: VersionRow): Version {
  return { version, at, content: JSON.parse(content), capture: JSON.parse(capture) };
}

export function toVersionRow(clipId: string, { version, at, content, capture }: Version): VersionRow {
  const columns = {
    words: foldWords(content.lines.join(' ')),
    content: JSON.stringify(contentSchema.parse(content)),
    capture: JSON.stringify(captureSchema.parse(capture)),
  };
  const size = Object.values(columns).reduce((sum, column) => sum + Buffer.byteLength(column), 0);
  return { clip_id: clipId, version, at, size, ...columns };
}

export function assetHashesOf({ files, screenshot }: Capture): string[] {
  return [...new Set([...files.map(({ hash }) => hash), ...(screenshot ? [screenshot] : [])])];
}
