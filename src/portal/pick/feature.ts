import { z } from 'zod';
import type { Limits } from '../../base/limits.js';
import { createPicking } from '../../clips/picking/picking.js';
import type { PortalFeature } from '../feature.js';
import { readQuery } from '../request.js';
import { bookmarkletPage } from './bookmarklet.js';
import { pickCalls } from './calls.js';
import type { PickParts } from './parts.js';
import { paste } from './paste.js';
import { land, point } from './point.js';
import { save } from './review.js';
import { startPage } from './start.js';

const startQuery = z.object({ url: z.string().optional(), clip: z.string().optional() });

/** Every way of making a clip by picking. Only the POST to /pick/save, and the API, store anything. */
export function pickFeature({
  limits,
  ...rest
}: Omit<PickParts, 'picking'> & { limits: Limits }): PortalFeature {
  const { pipeline, browser } = rest;
  const parts = { ...rest, picking: createPicking({ fetchSource: pipeline.fetchSource, browser, limits }) };
  return {
    routes: [
      { method: 'GET', path: '/pick', handle: (c) => startPage(c, parts, readQuery(c, startQuery)) },
      { method: 'GET', path: '/pick/bookmarklet', handle: bookmarkletPage },
      { method: 'GET', path: '/pick/point', handle: (c) => point(c, parts) },
      { method: 'GET', path: '/pick/review', handle: (c) => land(c, parts) },
      { method: 'POST', path: '/pick/paste', handle: (c) => paste(c, parts) },
      { method: 'POST', path: '/pick/save', handle: (c) => save(c, parts) },
    ],
    calls: pickCalls(parts),
    styles: new URL('./pick.css', import.meta.url),
    scripts: { 'point.js': new URL('../../client/point.js', import.meta.url) },
  };
}
