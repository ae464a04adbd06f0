/** An image, shrunk and converted for the device. */
import { availableParallelism } from 'node:os';
import { SubpageError } from '../../base/errors.js';
import type { Limits } from '../../base/limits.js';
import { isSmall } from '../../devices/profile.js';
import { mayShowImage } from '../request-kind.js';
import { tooBusy } from '../work/pool.js';
import type { ImageWays } from './image-ways.js';
import { asBuffer, type Treatment } from './treatment.js';

/** Storage servers often label an image as mere bytes, which only a modern browser sees through. */
const IMAGE_PATH = /\.(jpe?g|png|gif|webp|avif)$/i;

/** Runs so many jobs at once, keeps so many waiting, and refuses the rest. */
function createGate(limits: Limits): <Result>(job: () => Promise<Result>) => Promise<Result> {
  let free = Math.min(3, availableParallelism());
  const waiting: Array<() => void> = [];
  return async (job) => {
    if (free > 0) free -= 1;
    else if (waiting.length >= limits.queuedWork) throw tooBusy(limits);
    else await new Promise<void>((resolve) => waiting.push(resolve));
    return job().finally(() => {
      const next = waiting.shift();
      if (next) next();
      else free += 1;
    });
  };
}

export function imageTreatment({ limits, imageWays }: { limits: Limits; imageWays: ImageWays }): Treatment {
  const inTurn = createGate(limits);
  return {
    applies: ({ rule, profile, url, visit }, kind, status) =>
      (kind === 'image' ||
        kind === 'svg' ||
        (isSmall(profile) && kind !== 'html' && IMAGE_PATH.test(url.pathname))) &&
      status === 200 &&
      mayShowImage(visit.headers) &&
      (rule?.images ?? imageWays.of(url) ?? profile.images) === 'shrink',
    variant: () => '',
    apply: ({ profile, visit }, { body, headers }) =>
      inTurn(async () => {
        // A file that is being saved must be what its name says.
        if (
          /^attachment/i.test(headers['content-disposition'] ?? '') &&
          visit.headers.accept?.includes('html') &&
          !isSmall(profile)
        )
          return {};
        visit.signal?.throwIfAborted();
        const { fitImage } = await import('../../transcode/images/fit-image.js');
        try {
          const fitted = await fitImage(body, profile, limits);
          return { content: fitted && { contentType: fitted.contentType, body: asBuffer(fitted.bytes) } };
        } catch (error) {
          // Pixels run no script, so even the gateway may pass them on as they came.
          if (error instanceof SubpageError) return { refusal: error };
          throw error;
        }
      }),
  };
}
