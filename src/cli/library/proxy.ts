/** The flags of `subpage serve`, by the same names. */
export interface ProxyOptions {
  config?: string;
  listen?: string;
  rules?: string;
  data?: string;
  database?: string;
  allowPrivate?: boolean;
  auth?: boolean;
  /** Takes the log's JSON lines. By default they go to standard output. */
  log?: { write(line: string): void };
}

export interface RunningProxy {
  readonly port: number;
  /** The proxy's address, which is the portal's too. */
  readonly url: string;
  /** Lets the requests under way finish, then stops. */
  close(): Promise<void>;
}

/** Starts what `subpage serve` runs, in this process. Resolves once it listens. */
export async function createProxy(options: ProxyOptions = {}): Promise<RunningProxy> {
  const [{ createLog }, { loadSettings }, { startServer }] = await Promise.all([
    import('../../base/log.js'),
    import('../settings.js'),
    import('../wiring/server.js'),
  ]);
  const settings = { ...(await loadSettings(options)), processes: 1 };
  const { port, url, close } = await startServer(settings, createLog(settings.logLevel, options.log));
  return { port, url, close };
}
