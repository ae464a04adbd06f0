import type { Command } from 'commander';
import { parseCount, withExample, withServeOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

export function register(command: Command): void {
  command.option('--processes <n>', 'how many processes share the port (default: 1)', parseCount);
  withExample(withServeOptions(command), 'subpage serve --listen 0.0.0.0:8080 --rules ./rules').action(
    async (flags: SettingFlags) => {
      const [{ loadSettings }, { serveUntilStopped }] = await Promise.all([
        import('../settings.js'),
        import('../serving.js'),
      ]);
      await serveUntilStopped(await loadSettings(flags));
    },
  );
}
