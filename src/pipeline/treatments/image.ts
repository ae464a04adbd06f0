/** An image, shrunk and converted for the device. */
import { availableParallelism } from 'node:os';
import { SubpageError } from '../../base/errors.js';
import type { Limits } from '../../base/limits.js';
import { mayShowImage } from '../request-kind.js';
import { tooBusy } from '../work/pool.js';
import type { ImageWays } from './image-ways.js';
import { asBuffer, type Treatment } from './treatment.js';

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
      (kind === 'image' || kind === 'svg') &&
      status === 200 &&
      mayShowImage(visit.headers) &&
      (rule?.images ?? imageWays.of(url) ?? profile.images) === 'shrink',
    variant: () => '',
    apply: ({ profile, visit }, { body }) =>
      inTurn(async () => {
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
