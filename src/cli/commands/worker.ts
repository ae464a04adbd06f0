import { once } from 'node:events';
import type { Command } from 'commander';
import { withExample, withFetchOptions, withStoreOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

async function work(flags: SettingFlags): Promise<void> {
  const [{ createLog }, { loadSettings }, { openServices }, { openJobs }] = await Promise.all([
    import('../../base/log.js'),
    import('../settings.js'),
    import('../services.js'),
    import('../wiring/jobs.js'),
  ]);
  const settings = await loadSettings(flags);
  const log = createLog(settings.logLevel);
  const archive = { ...settings.archive, runJobs: true };
  const services = await openServices({ ...settings, archive, rules: undefined }, log);
  const jobs = await openJobs(services);
  const stopped = Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  log.info({ database: services.store.dialect }, 'working');
  await stopped;
  await jobs.stop();
  await services.close();
  log.info('stopped');
}

export function register(command: Command): void {
  withExample(
    withFetchOptions(withStoreOptions(command)),
    'subpage worker --database postgres://db/subpage',
  ).action(work);
}
