import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Connection } from './connections.js';
import type { Exchange } from './exchange.js';
import type { Target } from './target.js';

/** A request whose target has been read, on its way to an answer. */
export interface Call {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly connection: Connection;
  readonly exchange: Exchange;
  readonly target: Target;
  /** The protocol, such as `websocket`, to which the client's socket may be switched. */
  readonly upgrade: string | undefined;
}
