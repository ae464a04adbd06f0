import { SubpageError } from '../../base/errors.js';
import type { Limits } from '../../base/limits.js';
import { loggableUrl } from '../../base/log.js';
import type { Tab } from '../../browser/tab.js';
import { parseHtml } from '../../html/parse.js';
import type { TagList } from '../../html/tag-list.js';
import { ownSource } from '../../pipeline/treatments/treatment.js';
import type { PageSource } from '../../pipeline/visit.js';
import { parseSource } from '../../pipeline/work/match-page.js';

export const WITHOUT_CHROMIUM = 'If scripts draw it, the server needs Chromium ("apt install chromium").';

/** The server's own copy of a page. */
export interface Copy {
  readonly source: PageSource;
  readonly page: TagList;
  /** For a copy that Chromium drew: the same document before its scripts ran. */
  readonly served?: TagList;
}

/** The two ways in which the server can get a page. */
export interface Copies {
  plain(): Promise<Copy>;
  /** Missing without Chromium. */
  readonly drawn: (() => Promise<Copy>) | undefined;
}

export function plainCopy(source: PageSource, limits: Limits): Copy {
  return { source, page: parseSource(source, limits) };
}

export function requirePage({ url, status }: Tab): void {
  if (status !== 200) {
    throw new SubpageError('origin-invalid', `${loggableUrl(new URL(url))} answered with status ${status}.`);
  }
}

export async function drawnCopy(tab: Tab, limits: Limits): Promise<Copy> {
  requirePage(tab);
  return {
    ...plainCopy(ownSource(tab.html, tab.url), limits),
    served: parseHtml(await tab.served(), { limits }),
  };
}

/** Some sites refuse all but a real browser. With Chromium at hand, such a refusal is not the end. */
export async function plainIfGiven(copies: Copies): Promise<Copy | undefined> {
  try {
    return await copies.plain();
  } catch (error) {
    if (copies.drawn && error instanceof SubpageError && error.kind === 'origin-invalid' && error.cause)
      return undefined;
    throw error;
  }
}
