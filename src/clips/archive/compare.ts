/** Whether a region really changed. Judged by today's options, so changing one never adds a version. */
import type { ClipOptions } from '../clip.js';
import { withoutMatches } from './ignore.js';
import type { Content } from './version.js';

function comparable(lines: readonly string[], { ignoreOrder, ignorePatterns }: ClipOptions): string {
  const kept = withoutMatches(lines, ignorePatterns)
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter((line) => line !== '');
  return (ignoreOrder ? kept.toSorted() : kept).join(' ');
}

/** An image that failed to load may have been any image, so it is never itself a change. */
function imagesDiffer(before: Content['images'], after: Content['images']): boolean {
  const gained = after.some((hash) => hash !== null && !before.includes(hash));
  const lost = before.some((hash) => hash !== null && !after.includes(hash));
  return (gained && lost) || (gained && !before.includes(null)) || (lost && !after.includes(null));
}

export function hasChanged(before: Content, after: Content, options: ClipOptions): boolean {
  const targets = ({ links }: Content): string => comparable(links, { ...options, ignoreOrder: true });
  if (options.watchImages && imagesDiffer(before.images, after.images)) return true;
  if (options.watchLinks && targets(before) !== targets(after)) return true;
  return before.text !== after.text && comparable(before.lines, options) !== comparable(after.lines, options);
}
