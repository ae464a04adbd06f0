import { createLog } from '../../dist/base/log.js';
import { openServices } from '../../dist/cli/services.js';
import { loadSettings } from '../../dist/cli/settings.js';
import { openPortal } from '../../dist/cli/wiring/portal.js';

/** Every route and API call that a server registers, so that a new one cannot escape the tests that walk them. */
export async function registeredRoutes() {
  const services = await openServices(await loadSettings({}), createLog('silent'), { inMemory: true });
  const { routes } = openPortal({ ...services, authority: { fingerprint: '' } });
  await services.close();
  return routes.map((route) => ({ ...route, access: route.access ?? 'user' }));
}

/** `values` has one for each parameter, by its name or by the segment before it. A missing one throws. */
export function pathOf({ path }, values) {
  return path.replace(/\*$/, '').replace(/([^/]*)\/:(\w+)(?:\{[^}]*\})?/g, (_, before, name) => {
    const value = values[`${before}/${name}`] ?? values[name];
    if (value === undefined) throw new Error(`Give the test a value for :${name} in ${path}`);
    return `${before}/${value}`;
  });
}
