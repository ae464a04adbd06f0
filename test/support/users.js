import { randomUUID, scryptSync } from 'node:crypto';
import { createUserStore } from '../../dist/store/users.js';

export const PASSWORD = 'correct horse battery';

/** A hash records its own cost. This one costs nothing to check, where a real one takes a third of a second. */
const QUICK_HASH = ['scrypt', 2, 1, 1, '', scryptSync(PASSWORD, '', 32, { N: 2, r: 1 }).toString('base64')];

/** For tests that need a user, and are not about making one. */
export async function seedUser(store, name, { admin = false } = {}) {
  const [users, id] = [createUserStore(store), randomUUID()];
  await users.add({
    id,
    name,
    folded_name: name,
    admin: Number(admin),
    password_hash: QUICK_HASH.join('$'),
    profile: null,
    created_at: Date.now(),
  });
  if (admin) await users.spendAdminLinks();
  return { id, name, admin };
}
