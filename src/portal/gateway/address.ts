/** Reads gateway URLs: `/go/URL`, or `/go/~VISITOR/URL` for a device that holds no cookies. */
import { SubpageError } from '../../base/errors.js';
import { VISITOR_PATTERN } from '../../pipeline/device/gateway.js';

const PATH = new RegExp(`^/go(?:/~(${VISITOR_PATTERN}))?(?:/|(?=\\?|$))(.*)$`, 's');

/** What a person typed, as a web URL. With no scheme it is taken as `https:`. */
export function typedAddress(typed: string): URL {
  // Some devices and front servers fold the two slashes into one.
  const text = typed.trim().replace(/^(https?):\/*/i, '$1://');
  const hasScheme = /^[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))/i.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (url && /^https?:$/.test(url.protocol) && url.username === '' && url.password === '') return url;
  throw new SubpageError('bad-input', 'That is not a web address. Type one such as example.com/news.');
}

/** `target` is absent for the address box itself, which gets its own `query`. */
export function parseGatewayPath(pathAndQuery: string): {
  visitor?: string | undefined;
  target?: URL;
  query?: string;
} {
  const [, visitor, rest = ''] = PATH.exec(pathAndQuery) ?? [];
  if (rest === '' || rest.startsWith('?')) return { visitor, query: rest };
  const whole = /^https?%3a/i.test(rest) ? (new URLSearchParams(`url=${rest}`).get('url') ?? '') : rest;
  return { visitor, target: typedAddress(whole) };
}
