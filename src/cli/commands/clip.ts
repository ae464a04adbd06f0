import type { Command } from 'commander';
import { registerBrowsing } from '../clip/browse.js';
import { registerManagement } from '../clip/manage.js';
import { registerTransfer } from '../clip/transfer.js';
import { withExample } from '../options.js';

export function register(command: Command): void {
  withExample(
    command,
    'subpage clip add markets.yaml --user ada --every 1h',
    'subpage clip history markets --user ada',
  );
  registerManagement(command);
  registerBrowsing(command);
  registerTransfer(command);
}
