/** What every `clip` subcommand shares: whose clips, and where they are kept. */
import type { Command } from 'commander';
import type { Clips } from '../../clips/clips.js';
import { withExample, withFetchOptions, withStoreOptions } from '../options.js';
import type { Services } from '../services.js';
import type { SettingFlags } from '../settings.js';

export type OwnerFlags = SettingFlags & { readonly user: string; readonly format?: string };

export interface Owner {
  readonly userId: string;
  readonly clips: Clips;
  readonly services: Services;
}

export function subcommand(parent: Command, usage: string, description: string, example: string): Command {
  const command = parent
    .command(usage)
    .description(description)
    .requiredOption('--user <name>', 'whose clips');
  return withExample(withFetchOptions(withStoreOptions(command)), `subpage clip ${example}`);
}

export async function asOwner(flags: OwnerFlags, job: (owner: Owner) => Promise<void>): Promise<void> {
  const { withServices } = await import('../services.js');
  await withServices(flags, async (services) => {
    const user = await services.accounts.users.named(flags.user);
    await job({ userId: user.id, clips: services.clips, services });
  });
}

export const printJson = (value: unknown): void => console.log(JSON.stringify(value));

/** A page's text may hold codes that a terminal would obey. */
export const printText = (text: string): void => console.log(text.replace(/(?![\t\n])\p{Cc}/gu, '\ufffd'));

export function printTable(rows: readonly (readonly string[])[]): void {
  const widths = rows[0]?.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  for (const row of rows)
    printText(
      row
        .map((cell, column) => cell.padEnd(widths?.[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

export const isoTime = (time: number | undefined): string | null =>
  time === undefined ? null : new Date(time).toISOString();
