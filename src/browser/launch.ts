import type { Browser as Chromium } from 'playwright-core';
import { messageOf, SubpageError } from '../base/errors.js';

/** With these, the proxy is Chromium's only way out: no direct loopback, no DNS of its own, and no UDP. */
const CONFINEMENT = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  // The headless shell's name for the same switch.
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Pictures below the fold are loaded too, since nobody will scroll to them. */
const RENDERING = [
  '--disable-gpu',
  '--js-flags=--max-old-space-size=512',
  '--blink-settings=lazyLoadEnabled=false',
];

export interface LaunchOptions {
  readonly executablePath: string;
  readonly sandbox: boolean;
}

export async function launch({ executablePath, sandbox }: LaunchOptions): Promise<Chromium> {
  const { chromium } = await import('playwright-core');
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox: sandbox && process.getuid?.() !== 0,
      // Each page's context names the real proxy. Chromium's own calls, such as update checks, get nowhere.
      proxy: { server: 'http://nowhere.invalid', bypass: '<-loopback>' },
      args: [...CONFINEMENT, ...RENDERING],
      // Signals belong to the command, which closes the browser in its own time.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (cause) {
    const advice = /sandboxing failed|no usable sandbox/i.test(messageOf(cause))
      ? 'Its sandbox needs user namespaces: allow them, or set browser.sandbox to false in the config.'
      : `Check that ${executablePath} runs.`;
    throw new SubpageError('unavailable', `Chromium did not start. ${advice}`, { cause });
  }
}
