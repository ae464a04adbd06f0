import type { Command } from 'commander';
import { withExample, withFetchOptions, withStoreOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

async function work(flags: SettingFlags): Promise<void> {
  const [{ keepHeapSmall, openLog, stopSignal }, { loadSettings }, { openServices }, { openJobs }] =
    await Promise.all([
      import('../running.js'),
      import('../settings.js'),
      import('../services.js'),
      import('../wiring/jobs.js'),
    ]);
  keepHeapSmall();
  const stopped = stopSignal();
  const settings = await loadSettings(flags);
  const log = await openLog(settings.logLevel);
  const archive = { ...settings.archive, runJobs: true };
  const services = await openServices({ ...settings, archive, rules: undefined }, log);
  const jobs = await openJobs(services);
  log.info({ database: services.store.dialect }, 'working');
  log.info({ signal: await stopped }, 'stopping');
  await jobs.stop();
  await services.close();
}

export function register(command: Command): void {
  withFetchOptions(withStoreOptions(command)).action(work);
  withExample(command, 'subpage worker --database postgres://db/subpage');
}
