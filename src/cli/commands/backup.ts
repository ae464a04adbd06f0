import type { Command } from 'commander';
import { withExample, withStoreOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

export function register(command: Command): void {
  command.argument('<file>', 'where to write the backup');
  withExample(withStoreOptions(command), 'subpage backup subpage.backup --data /var/lib/subpage').action(
    async (file: string, flags: SettingFlags) =>
      console.error(await (await import('../backups.js')).backUp(file, flags)),
  );
}
