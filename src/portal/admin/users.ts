import type { User, UserChanges, Users } from '../../accounts/users.js';
import { SubpageError } from '../../base/errors.js';
import type { PortalContext } from '../feature.js';
import { param, userOf } from '../request.js';

/** So that the last admin cannot lock everyone out by a slip. */
function refuseSelf(c: PortalContext, deed: string): void {
  if (param(c, 'user') === userOf(c).id)
    throw new SubpageError('conflict', `Only another admin can ${deed}.`);
}

export async function changeUser(c: PortalContext, users: Users, changes: UserChanges): Promise<User> {
  if (changes.admin === false) refuseSelf(c, 'take away your admin rights');
  if (changes.password !== undefined) refuseSelf(c, 'reset your password without the current one');
  return users.update(param(c, 'user'), changes);
}

export async function removeUser(c: PortalContext, users: Users): Promise<void> {
  refuseSelf(c, 'remove you');
  await users.remove(param(c, 'user'));
}
