import type { ImageMode, Profile } from '../devices/profile.js';
import type { Links } from './links.js';

export interface PageOptions {
  readonly profile: Profile;
  /** What the page's relative URLs are resolved against. */
  readonly url: string;
  /** `region`: foreign content in a page of ours. `whole`: a foreign page. `portal`: our own, and trusted. */
  readonly kind: 'region' | 'whole' | 'portal';
  /** By default, the profile's. */
  readonly images?: ImageMode;
  readonly links?: Links;
  /** The address of each part, with `{n}` for its number from 1. Without it, the page is not cut. */
  readonly partUrl?: string;
  /** Hidden fields to add to each form. */
  readonly formFields?: Readonly<Record<string, string>>;
  /** The charset of the origin's page, in which it expects forms; by default that of the tag list. */
  readonly siteCharset?: string;
  /** Trusted HTML for the top of the first part. Its URLs are left as they are. */
  readonly header?: string;
}

export interface WrittenPage {
  readonly contentType: string;
  readonly parts: Buffer[];
}
