/** Puts the pipeline together. The proxy, the gateway, the portal and the archive all call this one. */
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../base/errors.js';
import type { Identity } from '../base/identity.js';
import type { Log } from '../base/log.js';
import type { Settings } from '../base/settings/schema.js';
import type { Browser } from '../browser/browser.js';
import type { Profile } from '../devices/profile.js';
import type { Profiles } from '../devices/profiles.js';
import type { Rule } from '../rules/rule.js';
import type { RuleIndex } from '../rules/rule-index.js';
import { createJarStore } from '../store/jars.js';
import { createPartStore } from '../store/page-parts.js';
import { createRuleStateStore } from '../store/rule-states.js';
import type { Store } from '../store/store.js';
import type { Upstream } from '../upstream/upstream.js';
import { type AnswerParts, answer } from './answer.js';
import { createPaging } from './device/paging.js';
import { createSchemes } from './device/schemes.js';
import { EVERYONE } from './learning/audience.js';
import { createFinder } from './learning/finder.js';
import { createOwnPages, type OwnPages } from './own-pages.js';
import { startPassage } from './passage.js';
import { createPlanner, destinationOf, type Planner, type PlanParts, ruleFor } from './plan.js';
import { createReader, type Reader } from './read.js';
import { createTreater } from './treat.js';
import { documentTreatment } from './treatments/document.js';
import { createFitter } from './treatments/fitter.js';
import { imageTreatment } from './treatments/image.js';
import { createImageWays } from './treatments/image-ways.js';
import { regionTreatment } from './treatments/region.js';
import { resourceTreatment } from './treatments/resource.js';
import type { Answer, Health, Plan, Visit } from './visit.js';
import { createWorkPool } from './work/pool.js';

export type { Reading } from './read.js';

/** A region that a device was served. */
export interface Served {
  readonly rule: Rule;
  readonly bytesIn: number;
  readonly bytesOut: number;
  readonly health: Health;
}

export interface PipelineOptions {
  readonly settings: Settings;
  readonly log: Log;
  readonly store: Store;
  readonly upstream: Upstream;
  readonly profiles: Profiles;
  readonly browser: Browser;
  rules(): RuleIndex;
  userRules(userId: string): Promise<RuleIndex>;
  onServed(served: Served): void;
}

export interface Pipeline extends Planner, Reader, OwnPages {
  answer(visit: Visit, plan: Plan): Promise<Answer>;
  profileFor(headers: IncomingHttpHeaders, user?: Identity): Profile;
  /** Of every rule and clip that has been tried. An entry for an earlier revision is out of date. */
  health(): Promise<Array<{ ruleId: string; revision: string; health: Health; since: number }>>;
  memoryOf(rule: Rule): Promise<string | undefined>;
  remember(rule: Rule, memory: string): Promise<void>;
  forget(ruleId: string): Promise<void>;
  close(): Promise<void>;
}

const SWEEP_MS = 300_000;
const COMPLAINT_MS = 30_000;

/** Rules keep serving while the store fails, and the log hears of it now and then. */
function storeFailureLog(log: Log): (error: unknown) => undefined {
  let toldAt = 0;
  return (error) => {
    if (Date.now() - toldAt < COMPLAINT_MS) return;
    toldAt = Date.now();
    log.error({ error: messageOf(error) }, 'store failed');
  };
}

export function createPipeline(options: PipelineOptions): Pipeline {
  const { settings, log, store, upstream, profiles, browser, rules } = options;
  const { limits } = settings;
  const onStoreFailure = storeFailureLog(log);
  const [states, jars, partStore] = [
    createRuleStateStore(store),
    createJarStore(store),
    createPartStore(store),
  ];
  const pool = createWorkPool(settings);
  const paging = createPaging(partStore, onStoreFailure);
  const [schemes, imageWays] = [createSchemes(), createImageWays()];
  const charsets = new LRUCache<string, string>({ max: 10_000 });
  const finder = createFinder({ states, pool, limits, log, onStoreFailure });
  const reader = createReader({ upstream, browser, finder, limits });
  const fit = createFitter({
    pool,
    paging,
    schemes,
    imageWays,
    limits,
    noteCharset: (host, charset) => charsets.set(host, charset),
  });
  const treatments = [
    regionTreatment({ finder, reader, fit, imageWays }),
    documentTreatment(fit),
    imageTreatment({ limits, imageWays }),
    resourceTreatment(limits),
  ];
  const treater = createTreater(treatments, settings.cache.results);
  const planParts: PlanParts = {
    profiles,
    imageWays,
    sites: new Map(
      Object.entries(settings.devices.sites).map(([host, origin]) => [
        host.toLowerCase(),
        new URL(origin).origin,
      ]),
    ),
    rules,
    userRules: (user) => options.userRules(user.id).catch(onStoreFailure),
  };
  const answerParts: AnswerParts = {
    ...{ upstream, jars, schemes, treater, paging, limits },
    hasGateway: settings.devices.gateway,
    wants: treater.wants,
    charsetOf: (host) => charsets.get(host),
    ruleFor: async ({ control, visit }, url) =>
      control.off ? undefined : ruleFor(url, visit.user, planParts),
  };
  const sweeper = setInterval(() => {
    for (const table of [jars, partStore]) table.sweep(Date.now()).catch(onStoreFailure);
  }, SWEEP_MS).unref();

  return {
    ...createPlanner(planParts),
    ...reader,
    ...createOwnPages({ pool, paging, limits }),
    async answer(visit, plan) {
      const passage = startPassage(visit, plan, ...destinationOf(visit, planParts.sites));
      const made = await answer(passage, answerParts);
      const { match, bytesIn = 0 } = made.report;
      if (passage.rule && match !== undefined && Buffer.isBuffer(made.body)) {
        const health = match === 'not-found' ? 'lost' : match === 'similar' ? 'repaired' : 'found';
        options.onServed({ rule: passage.rule, bytesIn, bytesOut: made.body.length, health });
      }
      return made;
    },
    profileFor: (headers, user) => profiles.choose(headers, user?.profile),
    health: async () => (await states.allHealth()).map((row) => ({ ...row, health: row.health as Health })),
    memoryOf: (rule) => states.memory(rule, EVERYONE.scope),
    remember: (rule, memory) => finder.memories.remember(rule, EVERYONE, memory),
    async forget(ruleId) {
      await states.forget(ruleId);
      finder.memories.clear();
    },
    close() {
      clearInterval(sweeper);
      return pool.close();
    },
  };
}
