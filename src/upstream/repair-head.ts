/**
 * undici's parser refuses response heads that every browser reads: bare line feeds, folded lines, control
 * characters, a repeated Content-Length. Such an origin is asked again, on a connection that is used once and
 * whose head is mended on the way in. Lengths that disagree are left as they are, and fail again.
 */
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

const FIELD = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s;
const CONTROLS = /[^\t -~\x80-\xff]/g;

export function repairHead(head: string): string {
  const [statusLine = '', ...lines] = head.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  const fields: string[] = [];
  const lengths = new Set<string>();
  let chunked = false;
  for (const line of lines) {
    const [, name, value = ''] = FIELD.exec(line.replace(CONTROLS, ' ')) ?? [];
    if (name === undefined) continue;
    if (/^content-length$/i.test(name)) for (const length of value.split(',')) lengths.add(length.trim());
    else if (/^transfer-encoding$/i.test(name)) chunked ||= /chunked/i.test(value);
    else fields.push(`${name}:${value}`);
  }
  const framing = chunked
    ? ['Transfer-Encoding: chunked']
    : [...lengths].filter((length) => /^\d+$/.test(length)).map((length) => `Content-Length: ${length}`);
  const status = statusLine
    .replace(CONTROLS, ' ')
    .trim()
    .replace(/[ \t]+/g, ' ')
    .replace(/^http/i, 'HTTP');
  return [status, ...fields, ...framing, '', ''].join('\r\n');
}

export function withRepairedHead(socket: Socket, maxHeadBytes: number): Duplex {
  const repaired = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  let unread: string | undefined = '';

  function takeHead(text: string): string | undefined {
    const end = /\r?\n\r?\n/.exec(text);
    if (!end && text.length <= maxHeadBytes) return text;
    const head = end ? repairHead(text.slice(0, end.index)) : '';
    const rest = end ? text.slice(end.index + end[0].length) : text;
    if (/^\S+ 1(?!01)\d\d\b/.test(head)) return takeHead(rest);
    repaired.push(head + rest, 'latin1');
    return undefined;
  }

  socket.on('data', (chunk: Buffer) => {
    if (unread !== undefined) unread = takeHead(unread + chunk.toString('latin1'));
    else if (!repaired.push(chunk)) socket.pause();
  });
  socket.on('end', () => repaired.push(null)).on('error', (error) => repaired.destroy(error));
  return repaired;
}
