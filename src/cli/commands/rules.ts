import type { Command } from 'commander';
import { parseWebUrl, withConfigOption, withExample, withStoreOptions } from '../options.js';
import type { SettingFlags } from '../settings.js';

export function register(command: Command): void {
  withExample(command, 'subpage rules check config/rules');
  const check = command
    .command('check')
    .description('report each mistake in rule files, by file, line and column')
    .argument('[location]', "a folder or a file (default: the config's rules folder, or config/rules)")
    .option('--rules <dir>', 'the same as LOCATION')
    .option('--live', "also fetch each rule's page, find its regions and check its `expect`");
  withExample(withStoreOptions(check), 'subpage rules check config/rules --live').action(
    async (location: string | undefined, flags: SettingFlags & { live?: boolean }) => {
      const { checkRules } = await import('../rules/check.js');
      if (!(await checkRules({ ...flags, rules: location ?? flags.rules }))) process.exitCode = 1;
    },
  );
  const explain = command
    .command('explain')
    .description('show which rule a URL gets, and why the others lose')
    .argument('<url>', 'the URL to try', parseWebUrl)
    .option('--rules <dir>', "a folder or a file (default: the config's rules folder, or config/rules)");
  withExample(withConfigOption(explain), 'subpage rules explain https://example.com/markets?day=2').action(
    async (url: string, flags: SettingFlags) => {
      const { explainUrl } = await import('../rules/explain.js');
      if (!(await explainUrl(new URL(url), flags))) process.exitCode = 1;
    },
  );
}
