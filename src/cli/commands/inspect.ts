import type { Command } from 'commander';
import { formatOption, withConfigOption, withExample } from '../options.js';

interface InspectFlags {
  format: 'text' | 'json';
  config?: string;
}

export function register(command: Command): void {
  command
    .argument('<source>', 'a URL, a file, or - for standard input')
    .addOption(formatOption(['text', 'json']));
  withExample(withConfigOption(command), 'subpage inspect page.html --format json').action(
    async (source: string, flags: InspectFlags) => {
      const [{ loadSettings }, { readSource }, { parsePage }, { outlineOf, reportOf }] = await Promise.all([
        import('../settings.js'),
        import('../sources.js'),
        import('../../html/parse.js'),
        import('../../html/report.js'),
      ]);
      const settings = await loadSettings(flags);
      const { bytes, contentType, defaultCharset } = await readSource(source, { settings });
      const page = parsePage(bytes, { contentType, defaultCharset, limits: settings.limits });
      process.stdout.write(`${flags.format === 'json' ? JSON.stringify(reportOf(page)) : outlineOf(page)}\n`);
    },
  );
}
