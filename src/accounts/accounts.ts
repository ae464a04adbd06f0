import { createDeviceTokenStore } from '../store/device-tokens.js';
import { createSignInStore } from '../store/sign-ins.js';
import type { Store } from '../store/store.js';
import { createUserStore } from '../store/users.js';
import { type Authenticator, createAuthenticator } from './authenticator.js';
import { type Callers, createCallers } from './callers.js';
import { createDeviceTokens, type DeviceTokens } from './device-tokens.js';
import { createFirstAdmin, type FirstAdmin } from './first-admin.js';
import { createSignIns, type SignIns } from './sign-ins.js';
import { createUsers, type Users } from './users.js';

export interface Accounts {
  readonly users: Users;
  readonly tokens: DeviceTokens;
  readonly callers: Callers;
  readonly signIns: SignIns;
  readonly firstAdmin: FirstAdmin;
  readonly authenticate: Authenticator['authenticate'];
}

export function createAccounts({ store }: { store: Store }): Accounts {
  const users = createUserStore(store);
  const tokens = createDeviceTokenStore(store);
  const signIns = createSignInStore(store);
  const callers = createCallers({ users, tokens, signIns });
  const { authenticate, forget } = createAuthenticator(callers);
  return {
    users: createUsers({ rows: users, signIns, onChange: forget }),
    tokens: createDeviceTokens({ rows: tokens, onChange: forget }),
    callers,
    signIns: createSignIns({ rows: signIns, callers }),
    firstAdmin: createFirstAdmin(users),
    authenticate,
  };
}
