import type { Command } from 'commander';
import { withExample, withServeOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

export function register(command: Command): void {
  withExample(withServeOptions(command), 'subpage demo --listen 127.0.0.1:8080').action(
    async (flags: SettingFlags) => {
      const { runDemo } = await import('../demo/run.js');
      await runDemo(flags);
    },
  );
}
