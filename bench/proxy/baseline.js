/** The two Node baselines: `baseline.js PORT` pipes, and `baseline.js PORT IDS` cuts a region out with parse5. */
import { Agent, createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { parse, serializeOuter } from 'parse5';

const [port, ids] = process.argv.slice(2);
const idOf = ids && JSON.parse(ids);
const agent = new Agent({ keepAlive: true });

/** What the selector `#id` does, with no selector engine to pay for. */
function byId(node, id) {
  if (node.attrs?.some(({ name, value }) => name === 'id' && value === id)) return node;
  for (const child of node.childNodes ?? []) {
    const found = byId(child, id);
    if (found) return found;
  }
  return undefined;
}

createServer((incoming, outgoing) => {
  const { method, headers, url } = incoming;
  const forwarded = request(url, { method, headers, agent }, async (answer) => {
    if (!idOf) return answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    const region = byId(parse(String(await buffer(answer))), idOf[url.split('/').at(-1)]);
    outgoing.setHeader('content-type', 'text/html; charset=utf-8').end(serializeOuter(region));
  });
  incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
}).listen(Number(port), '127.0.0.1');
