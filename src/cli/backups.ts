/** A backup holds the database, and the certificate authority that devices have been taught to trust. */
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SubpageError } from '../base/errors.js';
import { type BackupFiles, restoreBackup, writeBackup } from '../store/backup.js';
import { openStore, sqliteFileIn } from '../store/store.js';
import { loadSettings, type SettingFlags } from './settings.js';

const AUTHORITY_FILES = ['ca-key.pem', 'ca.crt'];

async function authorityIn(folder: string): Promise<BackupFiles> {
  const files: Record<string, string> = {};
  for (const name of AUTHORITY_FILES) {
    if (existsSync(join(folder, name))) files[name] = await readFile(join(folder, name), 'utf8');
  }
  return files;
}

export async function backUp(path: string, flags: SettingFlags): Promise<string> {
  const settings = await loadSettings(flags);
  const live = sqliteFileIn(settings.data);
  if (settings.database === undefined && !existsSync(live)) {
    throw new SubpageError(
      'bad-input',
      `There is no database in ${settings.data}. Name the data folder with --data.`,
    );
  }
  if (resolve(path) === resolve(live)) throw new SubpageError('bad-input', `${path} is the database itself.`);
  const store = await openStore(settings);
  const rows = await writeBackup(store, path, await authorityIn(settings.certs)).finally(store.close);
  return `Backed up ${rows} rows to ${path}. It holds secrets, so keep it private.`;
}

export async function restore(path: string, flags: SettingFlags & { replace?: boolean }): Promise<string> {
  const settings = await loadSettings(flags);
  const store = await openStore(settings);
  const { rows, files } = await restoreBackup(path, store, flags.replace ?? false).finally(store.close);
  const done = `Restored ${rows} rows from ${path}.`;
  const present = await authorityIn(settings.certs);
  if (AUTHORITY_FILES.some((name) => files[name] === undefined) || present['ca.crt'] === files['ca.crt'])
    return done;
  if (Object.keys(present).length > 0) {
    return `${done} The certificate authority in ${settings.certs} is not the backup's, and was kept.`;
  }
  await mkdir(settings.certs, { recursive: true, mode: 0o700 });
  for (const name of AUTHORITY_FILES)
    await writeFile(join(settings.certs, name), files[name] ?? '', { mode: 0o600 });
  return `${done} Its certificate authority is now in ${settings.certs}.`;
}
