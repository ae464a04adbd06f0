import { z } from 'zod';
import { noteText, siteChanges } from '../../links/site.js';
import type { PortalContext, PortalFeature, Route } from '../feature.js';
import { readForm, ticked } from '../request.js';
import { redirect } from '../respond.js';
import { confirmPage } from '../ui/confirm.js';
import { linksApi } from './api.js';
import {
  type Chosen,
  type Desk,
  deskOf,
  type LinksOptions,
  reportFile,
  sitePath,
  versionPath,
} from './desk.js';
import { listPage } from './list-page.js';
import { sitePage, sitesPage } from './site-pages.js';
import { changesPage, comparePage, reportPage } from './version-pages.js';

type Handler = (c: PortalContext, desk: Desk) => Promise<Response>;
type VersionHandler = (c: PortalContext, desk: Desk, chosen: Chosen) => Promise<Response>;

const crawlForm = z.object({
  url: z.string(),
  maxPages: z.coerce.number().int().min(1).optional(),
  external: ticked,
  ignoreRobots: ticked,
});

const start: Handler = async (c, desk) => {
  const { url, ...choices } = await readForm(c, crawlForm);
  return redirect(c, versionPath(await desk.begin(url, choices)));
};

const saveRecord: Handler = async (c, desk) => {
  const site = await desk.site();
  await desk.sites.edit(site, await readForm(c, siteChanges));
  return redirect(c, sitePath(site), 'Saved.');
};

const askToDeleteSite: Handler = async (c, desk) => {
  const site = await desk.site();
  return confirmPage(c, {
    question: 'Delete this site?',
    consequence: `All versions of ${site.url} go with it.`,
    label: 'Delete',
    back: sitePath(site),
  });
};

const deleteSite: Handler = async (c, desk) => {
  await desk.sites.remove(await desk.site());
  return redirect(c, '/links', 'The site is deleted.');
};

const askToDeleteVersion: VersionHandler = (c, _, chosen) =>
  confirmPage(c, {
    question: `Delete version ${chosen.version.number}?`,
    consequence: `The other versions of ${chosen.site.url} stay.`,
    label: 'Delete',
    back: versionPath(chosen),
  });

const deleteVersion: VersionHandler = async (c, desk, { site, version }) => {
  await desk.sites.removeVersion(version);
  return redirect(c, sitePath(site), `Version ${version.number} is deleted.`);
};

const saveNote: VersionHandler = async (c, desk, chosen) => {
  const { note } = await readForm(c, z.object({ note: noteText }));
  await desk.sites.setNote(chosen.site, chosen.version, note);
  return redirect(c, versionPath(chosen), 'Saved.');
};

const thenReport =
  (act: (desk: Desk, chosen: Chosen) => Promise<unknown>, notice?: string): VersionHandler =>
  async (c, desk, chosen) => {
    await act(desk, chosen);
    return redirect(c, versionPath(chosen), notice);
  };

export function linksFeature(options: LinksOptions): PortalFeature {
  const route = (method: Route['method'], path: string, handle: Handler): Route => ({
    method,
    path: `/links${path}`,
    handle: (c) => handle(c, deskOf(c, options)),
  });
  const onVersion = (method: Route['method'], path: string, handle: VersionHandler): Route =>
    route(method, `/:site/versions/:version${path}`, async (c, desk) => handle(c, desk, await desk.chosen()));
  return {
    routes: [
      route('GET', '', sitesPage),
      route('POST', '', start),
      route('GET', '/:site', sitePage),
      route('POST', '/:site', saveRecord),
      route('GET', '/:site/delete', askToDeleteSite),
      route('POST', '/:site/delete', deleteSite),
      onVersion('GET', '', reportPage),
      onVersion('POST', '', saveNote),
      onVersion('GET', '/changes', changesPage),
      onVersion('GET', '/compare', comparePage),
      onVersion('GET', '/delete', askToDeleteVersion),
      onVersion('POST', '/delete', deleteVersion),
      onVersion(
        'POST',
        '/stop',
        thenReport((desk, { version }) => desk.sites.stop(version)),
      ),
      onVersion(
        'POST',
        '/resume',
        thenReport((desk, chosen) => desk.resume(chosen)),
      ),
      onVersion(
        'POST',
        '/publish',
        thenReport((desk, chosen) => desk.publish(chosen), 'Published.'),
      ),
      ...(['links', 'pages'] as const).map((list) =>
        onVersion('GET', `/${list}`, (c, desk, chosen) => listPage(c, desk, chosen, list)),
      ),
      ...(['html', 'csv', 'json'] as const).map((format) =>
        onVersion('GET', `/report.${format}`, async (c, desk, chosen) =>
          reportFile(c, await desk.report(chosen), format),
        ),
      ),
    ],
    calls: linksApi((c) => deskOf(c, options)),
    nav: [{ label: 'Links', href: '/links' }],
    styles: new URL('../../links/report/audit.css', import.meta.url),
  };
}
