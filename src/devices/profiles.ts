import type { IncomingHttpHeaders } from 'node:http';
import { fileURLToPath } from 'node:url';
import { LRUCache } from 'lru-cache';
import { SubpageError } from '../base/errors.js';
import type { Limits } from '../base/limits.js';
import type { Profile } from './profile.js';
import { readProfileFolder, resolveProfiles } from './profile-folder.js';
import { adapt, recognise } from './recognise.js';

/** The request headers on which the choice depends, as Vary names them. */
export const PROFILE_HEADERS = ['User-Agent', 'Accept', 'Accept-Charset', 'Subpage-Profile'] as const;

const BUILT_IN_FOLDER = fileURLToPath(new URL('../../config/profiles', import.meta.url));

/** Tried in this order, after the admin's own: a smartphone's User-Agent often names a lesser standard too. */
const BUILT_IN_ORDER = ['original', 'phone', 'pda', 'pda-grey', 'pda-mono', 'wap2', 'wap1', 'text'];

export interface Profiles {
  readonly all: readonly Profile[];
  named(name: string): Profile | undefined;
  /** Throws for an unknown name, and lists the known ones. */
  require(name: string): Profile;
  /** By Subpage-Profile, else by the name that the user fixed, else by User-Agent and Accept. */
  choose(headers: IncomingHttpHeaders, fixedName?: string): Profile;
}

export async function loadProfiles({
  folder,
  limits,
}: {
  folder?: string;
  limits: Limits;
}): Promise<Profiles> {
  const builtIn = await readProfileFolder(BUILT_IN_FOLDER, limits);
  builtIn.sort((a, b) => rankOf(a.value.name) - rankOf(b.value.name));
  const own = folder ? await readProfileFolder(folder, limits) : [];
  const entries = resolveProfiles([...own, ...builtIn]).sort(
    (a, b) => rankOf(a.profile.name) - rankOf(b.profile.name),
  );
  const byName = new Map(entries.map(({ profile }) => [profile.name, profile]));
  const chosen = new LRUCache<string, Profile>({
    max: 2000,
    maxSize: 2 ** 20,
    sizeCalculation: (_, key) => key.length,
  });

  const named = (name: string): Profile | undefined => byName.get(name.trim().toLowerCase());

  function require(name: string): Profile {
    const profile = named(name);
    if (profile) return profile;
    const known = [...byName.keys()].join(', ');
    throw new SubpageError('bad-input', `There is no profile named "${name}". The profiles are: ${known}.`);
  }

  function choose(headers: IncomingHttpHeaders, fixedName = ''): Profile {
    const { 'user-agent': userAgent = '', accept = '', 'accept-charset': charsets = '' } = headers;
    const asked = String(headers['subpage-profile'] ?? '');
    const key = `${asked}\n${fixedName}\n${userAgent}\n${accept}\n${charsets}`;
    let profile = chosen.get(key);
    if (!profile) {
      const client = { userAgent, accept, acceptCharset: String(charsets) };
      const wanted = asked ? require(asked) : (named(fixedName) ?? recognise(entries, client));
      profile = adapt(wanted ?? require('original'), client);
      chosen.set(key, profile);
    }
    return profile;
  }

  return { all: [...byName.values()], named, require, choose };
}

/** -1 for an admin's own. */
function rankOf(name: string): number {
  return BUILT_IN_ORDER.indexOf(name);
}
