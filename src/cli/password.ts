import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { SubpageError } from '../base/errors.js';

/** One line of standard input, less the byte order mark and line ends that a file or `echo` adds. */
export async function passwordFromStdin(): Promise<string> {
  const password = new TextDecoder().decode(await buffer(process.stdin)).replace(/[\r\n]+$/, '');
  if (/[\p{Cc}\ufffd]/u.test(password.replaceAll('\t', ''))) {
    throw new SubpageError('bad-input', 'Standard input must hold the password alone, as one line of UTF-8.');
  }
  return password;
}

/** Asks twice on the terminal, and shows nothing of what is typed. */
export async function passwordFromTerminal(): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  const lines = terminal[Symbol.asyncIterator]();
  async function ask(prompt: string): Promise<string> {
    process.stderr.write(prompt);
    const { done, value } = await lines.next();
    process.stderr.write('\n');
    if (done) throw new SubpageError('bad-input', 'No password was given.');
    return value;
  }
  try {
    const password = await ask('Password: ');
    if (password !== (await ask('Again: '))) throw new SubpageError('bad-input', 'The two passwords differ.');
    return password;
  } finally {
    terminal.close();
  }
}
