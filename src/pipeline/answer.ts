/** One request, from the plan to the finished answer, as one ordered list of steps. */
import type { Limits } from '../base/limits.js';
import { marksOf, type Paging } from './device/paging.js';
import { type FetchParts, fetchOrigin } from './fetch.js';
import { finish } from './finish.js';
import { mediaKindOf } from './media.js';
import type { Passage } from './passage.js';
import { prepareForm, prepareHeaders } from './prepare.js';
import type { Treater } from './treat.js';
import { ownerOf } from './treatments/fitter.js';
import type { Answer } from './visit.js';

export interface AnswerParts extends FetchParts {
  readonly treater: Treater;
  readonly paging: Paging;
  readonly limits: Limits;
  charsetOf(host: string): string | undefined;
}

async function keptPart(
  passage: Passage,
  { token, number }: { token: string; number: number },
  paging: Paging,
): Promise<Answer> {
  const { contentType, body } = await paging.part(
    token,
    number,
    marksOf(ownerOf(passage), passage.visit.headers),
  );
  const headers = {
    'content-type': contentType,
    'content-length': body.length,
    'cache-control': 'private',
    'content-security-policy': "script-src 'none'",
  };
  return { status: 200, headers, body, report: { profile: passage.profile.name, cache: 'hit', bytesIn: 0 } };
}

export async function answer(passage: Passage, parts: AnswerParts): Promise<Answer> {
  if (passage.control.part) return keptPart(passage, passage.control.part, parts.paging);
  prepareHeaders(passage);
  await prepareForm(passage, parts.limits, parts.charsetOf(passage.url.host));
  const loaded = await fetchOrigin(passage, parts);
  if (loaded.whole) return finish(passage, loaded, await parts.treater.treat(passage, loaded));
  if (loaded.unreadable && passage.gateway && mediaKindOf(loaded.headers['content-type']) === 'html') {
    loaded.body.destroy();
    throw loaded.unreadable;
  }
  return finish(passage, loaded, {});
}
