/**
 * One process's connection to graphile-worker's queue. The library leaves the jobs of a dead process locked
 * for four hours. So each process holds an advisory lock under its name, which PostgreSQL releases when the
 * connection ends, and any process frees the jobs of a name that nobody holds.
 */
import type { Client } from 'pg';

/** A process that is frozen, or whose machine is gone, closes no connection. This ends it. */
const SILENCE = '20s';
/** No job runs this long. One that seems to was dropped by a process that lived on. */
const STUCK = '10 minutes';

export interface JobQueue {
  signOn(workerId: string): Promise<void>;
  /** A key that is already queued or running is passed over. */
  add(task: string, keys: readonly string[], priority: number): Promise<void>;
  freeAbandonedJobs(ownId: string): Promise<void>;
}

export function jobQueueOn(client: Client): JobQueue {
  return {
    async signOn(workerId) {
      await client.query('select pg_advisory_lock(hashtextextended($1, 0))', [workerId]);
      await client.query(
        `select set_config(name, $1, false) from pg_settings where name = 'idle_session_timeout'`,
        [SILENCE],
      );
    },
    async add(task, keys, priority) {
      if (keys.length === 0) return;
      await client.query(
        `select count(graphile_worker.add_job($1, to_json(due.key), max_attempts => 32767, priority => $3,
                  job_key => $1 || ':' || due.key, job_key_mode => 'unsafe_dedupe'))
           from unnest($2::text[]) as due(key)
          where not exists (select from graphile_worker.jobs where jobs.key = $1 || ':' || due.key)`,
        // In one order, so that two processes that add the same keys cannot deadlock.
        [task, keys.toSorted(), priority],
      );
    },
    async freeAbandonedJobs(ownId) {
      await client.query(
        `select graphile_worker.force_unlock_workers(array_agg(locked_by))
           from (select locked_by, min(locked_at) as since from graphile_worker.jobs
                  where locked_by is not null group by locked_by) as holders
          where since < now() - $2::interval
             or (locked_by <> $1 and pg_try_advisory_xact_lock(hashtextextended(locked_by, 0)))
         having count(*) > 0`,
        [ownId, STUCK],
      );
    },
  };
}
