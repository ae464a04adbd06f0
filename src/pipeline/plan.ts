/** Which profile and rule a request gets, and whether the pipeline touches it at all. */
import type { Identity } from '../base/identity.js';
import { isSmall } from '../devices/profile.js';
import type { Profiles } from '../devices/profiles.js';
import type { Rule } from '../rules/rule.js';
import type { RuleIndex } from '../rules/rule-index.js';
import { type Control, readControl } from './control.js';
import { mayShowImage } from './request-kind.js';
import type { ImageWays } from './treatments/image-ways.js';
import type { Plan, Visit } from './visit.js';

export interface Planner {
  /** A promise only for a signed-in user, whose clips may have to be looked up. */
  plan(visit: Visit): Plan | Promise<Plan>;
  /** Whether a rule, or one of the user's clips, names this HTTPS host. */
  intercepts(hostname: string, user?: Identity): boolean | Promise<boolean>;
  /** Whether site-owner mode serves this Host. */
  siteFor(host: string): boolean;
}

export interface PlanParts {
  readonly profiles: Profiles;
  readonly imageWays: ImageWays;
  /** Host names, and the origin that each stands for. */
  readonly sites: ReadonlyMap<string, string>;
  rules(): RuleIndex;
  /** Never rejects. */
  userRules(user: Identity): Promise<RuleIndex | undefined>;
}

/** The URL that the origin knows, and what the client's URL said to us. */
export function destinationOf(
  { url, entrance }: Visit,
  sites: PlanParts['sites'],
): [Control, string | undefined] {
  const origin = entrance === 'site' ? sites.get(url.hostname) : undefined;
  return [readControl(origin === undefined ? url : new URL(origin + url.pathname + url.search)), origin];
}

export async function ruleFor(
  url: URL,
  user: Identity | undefined,
  parts: PlanParts,
): Promise<Rule | undefined> {
  return (user && (await parts.userRules(user))?.find(url)) ?? parts.rules().find(url);
}

export function createPlanner(parts: PlanParts): Planner {
  const { profiles, imageWays, sites, rules, userRules } = parts;

  function planWith(visit: Visit, clips: RuleIndex | undefined): Plan {
    const profile = profiles.choose(visit.headers, visit.user?.profile);
    const [{ url, off, part }] = destinationOf(visit, sites);
    const rule = off || part ? undefined : (clips?.find(url) ?? rules().find(url));
    const touches =
      rule !== undefined ||
      url !== visit.url ||
      visit.entrance !== 'proxy' ||
      isSmall(profile) ||
      !profile.tls ||
      profile.images === 'off' ||
      (visit.method === 'GET' &&
        (imageWays.of(url) ?? profile.images) === 'shrink' &&
        mayShowImage(visit.headers));
    return { profile, rule, touches };
  }

  return {
    plan: (visit) =>
      visit.user ? userRules(visit.user).then((clips) => planWith(visit, clips)) : planWith(visit, undefined),
    intercepts: (hostname, user) =>
      rules().names(hostname) ||
      (user !== undefined && userRules(user).then((clips) => clips?.names(hostname) ?? false)),
    siteFor: (host) => sites.size > 0 && sites.has(host.toLowerCase().replace(/:\d*$/, '')),
  };
}
