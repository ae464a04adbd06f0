import { chromium } from 'playwright-core';
import { needsPrograms, programPath } from './outside.js';

export const needsChromium = needsPrograms('chromium');

/** A Chromium that can reach loopback alone. With `proxy` (a URL), loopback goes through that too. */
export async function launchChromium(t, { proxy, args = [], env } = {}) {
  const browser = await chromium.launch({
    executablePath: programPath('chromium-headless-shell') ?? programPath('chromium'),
    env,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ...(proxy ? [`--proxy-server=${proxy}`, '--proxy-bypass-list=<-loopback>'] : []),
      ...args,
    ],
  });
  t.teardown(() => browser.close());
  return browser;
}
