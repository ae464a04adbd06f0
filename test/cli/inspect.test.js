import { gzipSync } from 'node:zlib';
import t from 'tap';
import { subpage } from '../support/cli.js';
import { startOrigin } from '../support/origin.js';

t.test('prints the tag list and skeleton as JSON', async (t) => {
  const { stdout } = await subpage(['inspect', '-', '--format', 'json'], { input: '<p a = b>é' });
  const tag = (kind, name, parent) => ({ kind, name, parent, text: null });
  t.strictSame(JSON.parse(stdout), {
    charset: 'UTF-8',
    startTags: 1,
    rescanned: 1,
    nodes: [
      tag('open', 'html', null),
      tag('open', 'head', 0),
      tag('close', 'head', 0),
      tag('open', 'body', 0),
      tag('open', 'p', 3),
      { kind: 'text', name: null, parent: 4, text: 'é' },
      tag('close', 'p', 3),
      tag('close', 'body', 0),
      tag('close', 'html', null),
    ],
    skeleton: ['<html>', '<body>', '<p>', 'TXT', '</p>', '</body>', '</html>'],
  });
});

t.test('outlines a fetched page, read as a browser would', async (t) => {
  const origin = await startOrigin(t, (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' });
    response.end(gzipSync(Buffer.from('<p id=x>\x80 5<b\x1b>', 'latin1')));
  });
  const { stdout } = await subpage(['inspect', origin.url]);
  t.match(stdout, /^windows-1252, 11 nodes/);
  t.match(stdout, ' 4    <p id="x">\n 5     "€ 5"\n 6     <b\ufffd>');
});

t.test('names the limit that a page is over', async (t) => {
  const outcome = await subpage(['inspect', '-'], { input: '<div>'.repeat(2000) });
  t.match(outcome, { code: 2, stdout: /^$/, stderr: /limits\.nesting/ });
});
