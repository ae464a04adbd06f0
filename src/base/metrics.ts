/** What `/metrics` shows. Every label has a bounded set of values, whatever clients send. */
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

export interface ObservedRequest {
  readonly status: number;
  readonly entrance: string;
  readonly profile?: string | null | undefined;
  /** A rule file's rule by its name, or any user's clip as `CLIP_LABEL`. */
  readonly rule?: string | null | undefined;
  readonly match?: string | null | undefined;
  readonly cache?: string | null | undefined;
  readonly tunnel?: unknown;
  readonly bytesIn: number;
  readonly bytesOut: number;
  readonly ms: number;
}

export interface Metrics {
  readonly registry: Registry;
  request(line: ObservedRequest): void;
  job(job: { task: string; outcome: string; ms: number }): void;
}

export const CLIP_LABEL = '(clip)';
const OTHER_LABEL = '(other)';
const MOST_RULES = 1000;

/** `lostRules` names the rule files' rules whose region is lost now. */
export function createMetrics(lostRules: () => Promise<readonly string[]>): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, prefix: 'subpage_', eventLoopMonitoringPrecision: 100 });
  const counter = (name: string, help: string, ...labelNames: string[]): Counter =>
    new Counter({ name: `subpage_${name}_total`, help, labelNames, registers });
  const timer = (name: string, help: string, buckets: number[], ...labelNames: string[]): Histogram =>
    new Histogram({ name: `subpage_${name}_duration_seconds`, help, buckets, labelNames, registers });

  const requests = counter(
    'requests',
    'Requests and tunnels, by entrance and class of status.',
    'entrance',
    'status',
  );
  const originErrors = counter('origin_errors', 'Requests that ended in 502 or 504.');
  const received = counter('bytes_in', 'Body bytes read from origins or the cache.');
  const sent = counter('bytes_out', 'Body bytes sent to clients.');
  const saved = counter('bytes_saved', 'Bytes that clients were spared, by profile.', 'profile');
  const cache = counter('cache', 'Requests that the page cache was asked for, by result.', 'result');
  const outcomes = counter(
    'rule_outcomes',
    'Ruled pages, by rule and by how the region was found.',
    'rule',
    'match',
  );
  const jobs = counter('jobs', 'Scheduled jobs, by task and outcome.', 'task', 'outcome');
  const latency = timer(
    'request',
    'Time to answer a request, tunnels apart.',
    [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30],
  );
  const jobTime = timer('job', 'Time that a scheduled job took.', [0.1, 1, 10, 60], 'task');
  new Gauge({
    name: 'subpage_rule_lost',
    help: '1 for each rule whose region is lost now.',
    labelNames: ['rule'],
    registers,
    aggregator: 'max',
    async collect() {
      const names = await lostRules().catch(() => undefined);
      if (names) this.reset();
      for (const rule of names?.slice(0, MOST_RULES) ?? []) this.set({ rule }, 1);
    },
  });

  const labelled = new Set<string>();
  function ruleLabel(rule: string): string {
    if (labelled.size < MOST_RULES) labelled.add(rule);
    return labelled.has(rule) ? rule : OTHER_LABEL;
  }

  return {
    registry,
    request({ status, entrance, profile, rule, match, cache: result, tunnel, bytesIn, bytesOut, ms }) {
      requests.inc({ entrance, status: `${Math.floor(status / 100)}xx` });
      if ((status === 502 && !match) || status === 504) originErrors.inc();
      received.inc(bytesIn);
      sent.inc(bytesOut);
      if (!tunnel) latency.observe(ms / 1000);
      if (!result) return;
      cache.inc({ result });
      if (status === 200 && bytesIn > bytesOut) saved.inc({ profile: profile ?? '' }, bytesIn - bytesOut);
      if (rule && match) outcomes.inc({ rule: ruleLabel(rule), match });
    },
    job({ task, outcome, ms }) {
      jobs.inc({ task, outcome });
      jobTime.observe({ task }, ms / 1000);
    },
  };
}
