/** What goes into the pipeline, and what comes out. */
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { Identity } from '../base/identity.js';
import type { Profile } from '../devices/profile.js';
import type { Rule } from '../rules/rule.js';

/** One request from a device. */
export interface Visit {
  readonly method: string;
  readonly url: URL;
  /** As the client sent them. */
  readonly headers: IncomingHttpHeaders;
  readonly body?: Readable | undefined;
  /** Aborts when the client leaves. */
  readonly signal?: AbortSignal | undefined;
  readonly user?: Identity | undefined;
  readonly entrance: 'proxy' | 'gateway' | 'site';
  /** The client reached us over TLS. */
  readonly secure?: boolean | undefined;
  readonly gateway?: GatewayVisit | undefined;
}

export interface GatewayVisit {
  /** Our own origin, as the client reaches it. */
  readonly base: string;
  /** What stands before a foreign URL, such as `/go/`. */
  readonly prefix: string;
  /** The random token by which the gateway knows this client. */
  readonly visitor: string;
  /** Trusted HTML for the top of each page. */
  readonly addressBox: string;
}

/** What is settled before the origin is asked. */
export interface Plan {
  readonly profile: Profile;
  readonly rule?: Rule | undefined;
  /** When false, the request is streamed straight through, and the pipeline has no part in it. */
  readonly touches: boolean;
}

/** The pipeline's share of the request's log line. */
export interface Report {
  readonly profile: string;
  readonly rule?: string | undefined;
  readonly match?: string | undefined;
  readonly cache?: string | undefined;
  /** Absent when the body is the origin's own stream, which its reader counts. */
  readonly bytesIn?: number | undefined;
  /** Why a page that should have been treated went out as it came. */
  readonly error?: unknown;
}

/** Final, but that a HEAD request's answer may still have a body. */
export interface Answer {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  readonly body: Buffer | Readable;
  readonly report: Report;
}

/** A page's bytes, with their content coding undone. */
export interface PageSource {
  readonly bytes: Uint8Array;
  readonly contentType?: string | undefined;
  readonly url: string;
  /** For a page that declares none. By default windows-1252, as in browsers. */
  readonly defaultCharset?: string | undefined;
  /** Its size as the origin sent it. */
  readonly sentBytes?: number | undefined;
}

export type Health = 'found' | 'repaired' | 'lost';
