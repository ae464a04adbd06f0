/** A short, stable name for a string (32-bit FNV-1a). It tells versions apart, and guards nothing. */
export function digestOf(text: string): string {
  return hashOf(text).toString(36);
}

export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** The start of a text, never cut inside a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$|\s+$/, '');
}
