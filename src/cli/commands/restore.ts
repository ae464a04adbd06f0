import type { Command } from 'commander';
import { withExample, withStoreOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

export function register(command: Command): void {
  command
    .argument('<file>', 'a file that `subpage backup` wrote')
    .option('--replace', 'overwrite a database that is in use');
  withExample(
    withStoreOptions(command),
    'subpage restore subpage.backup --database postgres://subpage@db/subpage',
  ).action(async (file: string, flags: SettingFlags) =>
    console.error(await (await import('../backups.js')).restore(file, flags)),
  );
}
