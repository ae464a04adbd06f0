import { type Command, Option } from 'commander';
import { formatOption, parseWebUrl, withConfigOption, withExample } from '../options.js';
import type { ExtractFlags } from '../regions/extract.js';

export function register(command: Command): void {
  command
    .argument('<rule-file>', 'a rule file, whose first rule is used')
    .argument('[source...]', "URLs, files, or - for standard input (default: the rule's own URL)")
    .addOption(formatOption(['html', 'text', 'json']))
    .addOption(
      new Option('--method <method>', 'exact is text and skeleton alone')
        .choices(['auto', 'exact'])
        .default('auto'),
    )
    .option('--url <url>', 'the address of pages that are read from files', parseWebUrl)
    .option('--learn', 'take the sources as versions of one page, oldest first, and learn from each')
    .option('--profile <name>', 'fit the result to a device profile')
    .option('--explain', 'show the best candidates, their scores and the signals that decided');
  withExample(
    withConfigOption(command),
    'subpage extract rules/markets.yaml may.html june.html --learn --format json',
  ).action(async (ruleFile: string, sources: string[], flags: ExtractFlags) => {
    const { extractAll } = await import('../regions/extract.js');
    process.exitCode = await extractAll(ruleFile, sources, flags);
  });
}
