/** What a device needs before anyone can sign in on it. */
import { sha256 } from '../../base/tokens.js';
import type { PortalFeature, Route } from '../feature.js';
import { param } from '../request.js';
import { download } from '../respond.js';
import { proxyAddress } from './address.js';
import { pacFile } from './pac.js';
import { type SetupOptions, setupPage } from './page.js';

export function setupFeature(options: SetupOptions): PortalFeature {
  const { settings, authority } = options;
  // Any site may read the probe's answer, so it confirms which server this is and never tells.
  const mark = sha256(authority.fingerprint).slice(0, 16);
  const open = (path: string, handle: Route['handle']): Route => ({
    method: 'GET',
    path,
    access: 'public',
    handle,
  });
  return {
    nav: [{ label: 'Set up', href: '/setup', access: 'public' }],
    styles: new URL('./setup.css', import.meta.url),
    scripts: { 'setup.js': new URL('../../client/setup.js', import.meta.url) },
    routes: [
      open('/setup', (c) => setupPage(c, options, `/setup/check/${mark}`)),
      open('/setup/check/:mark', (c) => {
        const status = c.var.arrival.proxied && param(c, 'mark') === mark ? 204 : 404;
        return new Response(null, { status, headers: { 'access-control-allow-origin': '*' } });
      }),
      open('/proxy.pac', (c) => {
        const headers = { 'content-type': 'application/x-ns-proxy-autoconfig' };
        return new Response(pacFile(proxyAddress(c, settings.portal), settings.upstream), { headers });
      }),
      open('/ca.crt', (c) =>
        download(c, {
          name: 'subpage-ca.crt',
          type: 'application/x-x509-ca-cert',
          body: authority.certificate,
        }),
      ),
    ],
  };
}
