import type { Command } from 'commander';
import { registerReports, registerSharing } from '../links/browse.js';
import { registerCrawl } from '../links/crawl.js';
import { registerSite } from '../links/site.js';
import { withExample } from '../options.js';

export function register(command: Command): void {
  withExample(command, 'subpage links crawl https://example.org/ --html report.html');
  registerCrawl(command);
  registerReports(command);
  registerSite(command);
  registerSharing(command);
}
