/** Flags that several commands share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../base/quantities.js';

export function withExample(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExample:\n${examples.map((line) => `  ${line}`).join('\n')}`);
}

export function withConfigOption(command: Command): Command {
  return command.option('--config <file>', 'a YAML config file');
}

export function withStoreOptions(command: Command): Command {
  return withConfigOption(command)
    .option('--data <dir>', 'the data folder')
    .option('--database <url>', 'a PostgreSQL URL, to use in place of SQLite');
}

export function withFetchOptions(command: Command): Command {
  return command.option('--allow-private', 'fetch from loopback and private networks too');
}

/** The first choice is the default. */
export function formatOption(choices: readonly string[]): Option {
  return new Option('--format <format>', 'how to print the result').choices(choices).default(choices[0]);
}

export function parseCount(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

export function parseDurationFlag(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('Expected a duration such as 30s, 10m, 2h or 1d.');
  return ms;
}

export function parseWebUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InvalidArgumentError('Expected an http or https URL.');
  return url.href;
}

export function withServeOptions(command: Command): Command {
  command
    .option('--listen <host:port>', 'where to listen (default: 127.0.0.1:8080); port 0 takes a free one')
    .option('--rules <dir>', 'the folder of rule files')
    .option('--auth', 'make proxy and gateway clients sign in');
  return withFetchOptions(withStoreOptions(command));
}
