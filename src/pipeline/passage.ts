/** The one context that the steps of a request share. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { sha256 } from '../base/tokens.js';
import type { Profile } from '../devices/profile.js';
import type { Rule } from '../rules/rule.js';
import type { JarKey } from '../store/jars.js';
import type { Links } from '../transcode/links.js';
import type { Control } from './control.js';
import type { GatewayVisit, Plan, Visit } from './visit.js';

export interface Passage {
  readonly visit: Visit;
  readonly profile: Profile;
  readonly control: Control;
  /** The device speaks plain HTTP to the proxy, whatever the origin speaks. */
  readonly plain: boolean;
  /** In site-owner mode, the only origin. */
  readonly siteOrigin: string | undefined;
  rule: Rule | undefined;
  /** Set too when a device with no cookies is moved to the gateway, whose links can carry a token. */
  gateway: GatewayVisit | undefined;
  /** What the origin is asked. */
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer | Readable | undefined;
  /** The origin's Set-Cookie lines, from every hop. */
  readonly setCookies: string[];
}

export function startPassage(visit: Visit, plan: Plan, control: Control, siteOrigin?: string): Passage {
  return {
    visit,
    profile: plan.profile,
    control,
    plain: visit.entrance === 'proxy' && !plan.profile.tls && visit.url.protocol === 'http:',
    siteOrigin,
    rule: plan.rule,
    gateway: visit.gateway,
    method: visit.method === 'HEAD' ? 'GET' : visit.method,
    url: control.url,
    headers: { ...visit.headers },
    body: visit.body,
    setCookies: [],
  };
}

export function linksOf({ gateway, siteOrigin, plain }: Passage): Links {
  if (gateway) return { gateway: gateway.prefix };
  if (siteOrigin !== undefined) return { origins: { [siteOrigin]: '' } };
  return plain ? { plainHttp: true } : {};
}

/** Whether URLs are written otherwise than the origin wrote them. */
export function rewritesLinks({ gateway, siteOrigin, plain }: Passage): boolean {
  return plain || gateway !== undefined || siteOrigin !== undefined;
}

/** The jar in which the server holds this client's cookies, when the device does not. */
export function jarOf({ visit: { user, entrance }, gateway, profile }: Passage): JarKey | undefined {
  if (user && (gateway || (entrance === 'proxy' && !profile.cookies)))
    return { jar: user.id, userId: user.id };
  return gateway && { jar: sha256(`jar ${gateway.visitor}`) };
}
