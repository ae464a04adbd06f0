/** Cookies for a device that holds its own, but would refuse or withhold those meant for HTTPS. */

/** A browser takes a name with one of these prefixes only over TLS, so the device sees it behind ours. */
const TLS_ONLY_NAME = /^\s*(?=__(Secure|Host)-)/i;
const DISGUISE = 'subpage';

export function cookieForDevice(setCookie: string, drop: { secure: boolean; domain: boolean }): string {
  const [pair = '', ...attributes] = setCookie.split(';');
  const kept = attributes.filter(
    (attribute) =>
      !(drop.secure && /^\s*(secure|partitioned|samesite\s*=\s*none)\s*$/i.test(attribute)) &&
      !(drop.domain && /^\s*domain\s*=/i.test(attribute)),
  );
  return [drop.secure ? pair.replace(TLS_ONLY_NAME, DISGUISE) : pair, ...kept].join(';');
}

export function cookiesForOrigin(header: string): string {
  return header.replace(new RegExp(`(?<=^|;\\s*)${DISGUISE}(?=__(Secure|Host)-)`, 'gi'), '');
}

/** The Cookie header that the device would send next, after these cookies were set. */
export function withCookiesSet(
  header: string | undefined,
  setCookies: readonly string[],
): string | undefined {
  const pairs = [...(header?.split(';') ?? []), ...setCookies.map((line) => line.split(';', 1)[0] ?? '')];
  const byName = new Map(pairs.map((pair) => [pair.split('=', 1)[0]?.trim(), pair.trim()]));
  return [...byName.values()].join('; ') || undefined;
}
