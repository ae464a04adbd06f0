/** Gives nothing for `mailto:` and the like. What is no URL at all is kept as it is, to be reported. */
export type Resolve = (written: string) => string | undefined;

export function resolverFor(base: string): Resolve {
  const known = new Map<string, string | undefined>();

  function resolve(written: string): string | undefined {
    const href = URL.parse(written, base)?.href;
    if (href === undefined) return written.trim();
    return href.startsWith('http:') || href.startsWith('https:') ? href : undefined;
  }

  return (written) => {
    if (!known.has(written)) known.set(written, resolve(written));
    return known.get(written);
  };
}
