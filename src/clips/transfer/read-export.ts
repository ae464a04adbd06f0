/** Reads an export, and vouches for each record: its shape, its place, and that what it refers to came before. */
import { SubpageError } from '../../base/errors.js';
import { formatSize } from '../../base/quantities.js';
import { sha256 } from '../../base/tokens.js';
import { assetHashesOf } from '../archive/version.js';
import { type ExportRecord, HEADER, recordSchema } from './format.js';

const LONGEST_LINE = 256 * 2 ** 20;

export interface ExportFile {
  /** For messages. */
  readonly name: string;
  readonly chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

type Refusal = (problem: string) => SubpageError;

async function* linesOf(chunks: ExportFile['chunks'], refuse: Refusal): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  function decode(bytes: Uint8Array | undefined, stream: boolean): string {
    try {
      return decoder.decode(bytes, { stream });
    } catch {
      throw refuse('This is not UTF-8 text. Unpack the file, or save it as UTF-8');
    }
  }
  let line = '';
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      yield line + decode(chunk.subarray(start, end), false);
      line = '';
    }
    line += decode(chunk.subarray(start), true);
    if (line.length > LONGEST_LINE) throw refuse(`The line is longer than ${formatSize(LONGEST_LINE)}`);
  }
  const last = line + decode(undefined, false);
  if (last !== '') yield last;
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function checkHeader(value: unknown, refuse: Refusal): void {
  const { format, version } = (value ?? {}) as Record<string, unknown>;
  if (format !== HEADER.format)
    throw refuse('This is not an export of clips, which has one JSON object on each line');
  if (version !== HEADER.version) {
    throw refuse(
      `The export has format version ${version}, and this release reads version ${HEADER.version}`,
    );
  }
}

function recordOf(value: unknown, refuse: Refusal): ExportRecord {
  if (value === undefined) throw refuse('The line is not JSON. The file may be damaged or cut short');
  const { data, error } = recordSchema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  throw refuse([issue?.path.join('.'), issue?.message.replace(/\.$/, '')].filter(Boolean).join(': '));
}

export async function* readExport({ name, chunks }: ExportFile): AsyncGenerator<ExportRecord> {
  const files = new Set<string>();
  const seen = { header: false, end: false, clips: 0, versions: 0, lastVersion: 0 };
  let lineNumber = 1;
  const refuse: Refusal = (problem) =>
    new SubpageError('bad-input', `${name}:${lineNumber}  ${problem}. Nothing was imported.`);

  function follow(record: ExportRecord): void {
    if (seen.end) throw refuse('There is more after the end of the export');
    if (record.type === 'clip') [seen.clips, seen.lastVersion] = [seen.clips + 1, 0];
    if (record.type === 'file') {
      if (sha256(Buffer.from(record.base64, 'base64')) !== record.hash)
        throw refuse('The file does not match its hash');
      files.add(record.hash);
    }
    if (record.type === 'version') {
      if (seen.clips === 0 || record.version <= seen.lastVersion) throw refuse('The version is out of order');
      if (!assetHashesOf(record.capture).every((hash) => files.has(hash)))
        throw refuse('A file of this version is missing');
      [seen.versions, seen.lastVersion] = [seen.versions + 1, record.version];
    }
    if (record.type === 'end') {
      if (record.clips !== seen.clips || record.versions !== seen.versions)
        throw refuse('Lines are missing before this one');
      seen.end = true;
    }
  }

  for await (const line of linesOf(chunks, refuse)) {
    if (line.trim() !== '' && !seen.header) {
      checkHeader(parseJson(line), refuse);
      seen.header = true;
    } else if (line.trim() !== '') {
      const record = recordOf(parseJson(line), refuse);
      follow(record);
      yield record;
    }
    lineNumber += 1;
  }
  if (!seen.end) throw refuse(seen.header ? 'The export is cut short' : 'The file is empty');
}
