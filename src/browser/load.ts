import type { Page, Response } from 'playwright-core';
import { messageOf, SubpageError } from '../base/errors.js';

export interface LoadOptions {
  readonly url: URL;
  /** Served as the document at `url`, in place of fetching it. */
  readonly html?: string | undefined;
  /** How long to wait for the document's resources, once the document itself has come. */
  readonly patience: number;
}

/**
 * Opens a page and waits for its traffic to stop, or for `patience`: an advert that never arrives is no
 * reason to lose the page. Returns a way to get the answer that the current document came from.
 */
export async function load(
  page: Page,
  { url, html, patience }: LoadOptions,
): Promise<() => Response | undefined> {
  let answer: Response | undefined;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) answer = response;
  });
  page.context().on('page', (popup) => popup.close().catch(() => {}));
  if (html !== undefined) {
    await page.route(
      '**',
      (route) => route.fulfill({ contentType: 'text/html; charset=utf-8', body: html }),
      {
        times: 1,
      },
    );
  }
  try {
    await page.goto(url.href, { waitUntil: 'domcontentloaded', timeout: 0 });
  } catch (cause) {
    const reason = /net::(\w+)/.exec(messageOf(cause))?.[1] ?? 'it is not a page';
    throw new SubpageError('origin-unreachable', `Chromium could not load ${url.host} (${reason}).`, {
      cause,
    });
  }
  await page.waitForLoadState('networkidle', { timeout: patience }).catch(() => {});
  return () => answer;
}
