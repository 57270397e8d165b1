import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getEncoding } from "encoding-sniffer";
import { Decompress } from "fzstd";
import iconv from "iconv-lite";

const CHUNK_BYTES = 64 * 1024;
/** After the first chunk, which is all that many files are opened for. */
const LATER_CHUNK_BYTES = 256 * 1024;
const GZIP = Buffer.from([0x1f, 0x8b]);
const ZSTD = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

export interface TextOptions {
  /** Used unless the file starts with a byte-order mark. UTF-8 by default. */
  encoding?: string;
  /** Told how many bytes of the file have been read. */
  onProgress?: (bytes: number) => void;
}

/** Which of these the file starts with, if any. */
export function signatureOf(path: string, ...signatures: Buffer[]): Buffer | undefined {
  const file = openSync(path, "r");
  try {
    const start = Buffer.allocUnsafe(Math.max(...signatures.map(({ length }) => length)));
    const length = readSync(file, start, 0, start.length, 0);
    return signatures.find((signature) => start.subarray(0, length).indexOf(signature) === 0);
  } finally {
    closeSync(file);
  }
}

/** Those of files that have been read. New memory for each chunk would cost as much as reading into it. */
const spareBuffers: Buffer[] = [];

/** Reading a plain file on this thread takes half the CPU that a stream of it does. Each chunk overwrites the last. */
function* readPlain(path: string, onProgress?: (bytes: number) => void): Generator<Buffer> {
  const file = openSync(path, "r");
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafe(LATER_CHUNK_BYTES);
  try {
    for (let done = 0; ; ) {
      const length = readSync(file, buffer, 0, done === 0 ? CHUNK_BYTES : LATER_CHUNK_BYTES, null);
      if (length === 0) return;
      done += length;
      onProgress?.(done);
      yield buffer.subarray(0, length);
    }
  } finally {
    spareBuffers.push(buffer);
    closeSync(file);
  }
}

async function* readBytes(path: string, onProgress?: (bytes: number) => void): AsyncGenerator<Buffer> {
  const packing = signatureOf(path, GZIP, ZSTD);
  if (packing !== GZIP) return yield* packing ? unpackZstd(readPlain(path, onProgress)) : readPlain(path, onProgress);
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // The pipeline passes an error on to the stream that it returns.
  for await (const chunk of pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})) {
    onProgress?.(file.bytesRead);
    yield chunk;
  }
}

function* unpackZstd(chunks: Iterable<Buffer>): Generator<Buffer> {
  const unpacked: Buffer[] = [];
  const stream = new Decompress((block) => unpacked.push(Buffer.from(block)));
  for (const chunk of chunks) {
    stream.push(Buffer.from(chunk));
    yield* unpacked.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* unpacked;
}

function encodingOf(start: Buffer, { encoding = "utf-8" }: TextOptions): string {
  return getEncoding(start, { maxBytes: 3, defaultEncoding: encoding });
}

/** A file's text in pieces, unpacked if it is gzip or zstd. */
export async function* readText(path: string, options: TextOptions = {}): AsyncGenerator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for await (const chunk of readBytes(path, options.onProgress)) {
    decoder ??= iconv.getDecoder(encodingOf(chunk, options));
    yield decoder.write(chunk);
  }
  yield decoder?.end() ?? "";
}

/**
 * The same as bytes of UTF-8, for a reader that decodes only what it needs. A byte-order mark may be left in. A chunk
 * holds only until the next is asked for.
 */
export async function* readUtf8(path: string, options: TextOptions = {}): AsyncGenerator<Buffer> {
  let isUtf8: boolean | undefined;
  for await (const chunk of readBytes(path, options.onProgress)) {
    isUtf8 ??= encodingOf(chunk, options) === "UTF-8";
    if (!isUtf8) break;
    yield chunk;
  }
  if (isUtf8 !== false) return;
  const encoded = Readable.toWeb(Readable.from(readText(path, options))).pipeThrough(new TextEncoderStream());
  for await (const bytes of encoded) yield Buffer.from(bytes);
}

/** At least `length` characters from the start, if the file has them. */
export async function readHead(path: string, options: TextOptions, length = CHUNK_BYTES / 4): Promise<string> {
  let head = "";
  for await (const text of readText(path, { encoding: options.encoding })) {
    head += text;
    if (head.length >= length) break;
  }
  return head;
}

/** What the decoder leaves where bytes do not fit the encoding. */
export const UNDECODABLE = "\uFFFD";
export const WRONG_ENCODING = "the text is not UTF-8; name its encoding, such as --encoding windows-1252 or gbk";
