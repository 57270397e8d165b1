import { finished } from "node:stream/promises";
import JSON5 from "json5";
import StreamArray from "stream-json/streamers/StreamArray.js";
import StreamValues from "stream-json/streamers/StreamValues.js";
import { isObject, type JsonObject } from "../../../schema/plain/json-object.ts";
import { errorMessage } from "../errors.ts";
import type { Abridge, FileRecord, Place } from "./reader.ts";
import { readHead, readText, readUtf8, type TextOptions } from "./text.ts";
import { asObjects, parseJson } from "./values.ts";

const [LF, CR] = [0x0a, 0x0d];
const MAX_LINE_BYTES = 64 * 1024 * 1024;
/** The lenient parser is many times slower. */
const MAX_LENIENT_LENGTH = 1024 * 1024;

export type JsonLayout = "lines" | "array" | "documents";

/** Also takes the NaN that Python writes, and the comments and trailing commas that people leave. */
function parseLeniently(text: string): unknown {
  const strict = parseJson(text);
  if (strict !== undefined || text.length >= MAX_LENIENT_LENGTH) return strict;
  try {
    // Through JSON again, so that NaN and Infinity become null.
    return JSON.parse(JSON.stringify(JSON5.parse(text.replace(/[\u2028\u2029]/g, escapeCharacter))));
  } catch {
    return undefined;
  }
}

/** JSON5 warns on the console about these two. */
function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16)}`;
}

function itemRecord(index: number, value: unknown): FileRecord {
  return isObject(value) ? { item: index + 1, value } : { item: index + 1, fault: "not a JSON object" };
}

/** How a file that starts with `head` holds its JSON, if it is JSON at all. */
export function jsonLayout(head: string): JsonLayout | undefined {
  const start = head.trimStart().replace(/^(?:\/\/.*\s+)+/, "");
  if (/^\[\s*[{\]]/.test(start)) return "array";
  if (/^\{\s*[\r\n]/.test(start)) return "documents";
  const lines = start.split(/[\r\n]+/, 100);
  if (lines.some((line) => line.startsWith("{") && parseJson(line) !== undefined)) return "lines";
  if (!start.startsWith("{")) return undefined;
  return /^[\s"]/.test(lines[1] ?? "") ? "documents" : "lines";
}

/** A file's objects, in batches. A fault that ends the reading early is the last record. */
export async function* readJsonRecords(
  path: string,
  layout: JsonLayout,
  options: TextOptions & { abridge?: Abridge } = {},
): AsyncGenerator<FileRecord[]> {
  let place: Place = {};
  try {
    // A head that cannot be unpacked is reported below, after what can be saved of it.
    const head = layout === "lines" ? "" : await readHead(path, options, MAX_LENIENT_LENGTH).catch(() => "");
    const whole = head === "" || head.length >= MAX_LENIENT_LENGTH ? undefined : parseLeniently(head);
    if (whole !== undefined) {
      yield [whole].flat().map((value, index) => itemRecord(index, value));
      return;
    }
    const batches =
      layout === "lines"
        ? splitLines(readUtf8(path, options), options.abridge)
        : splitItems(readText(path, options), layout);
    for await (const records of batches) {
      place = records.at(-1) ?? place;
      yield records;
    }
  } catch (error) {
    const next = layout === "lines" ? { line: (place.line ?? 0) + 1 } : { item: (place.item ?? 0) + 1 };
    yield [{ ...next, fault: `the file is damaged or cut off from here on (${errorMessage(error)})` }];
  }
}

/** Nearly every line is one object of strict JSON. */
function objectIn(bytes: Buffer, abridge: Abridge | undefined): JsonObject | undefined {
  const value = parseJson(abridge?.(bytes) ?? bytes.toString());
  return isObject(value) ? value : undefined;
}

/** What any other line holds. `cause` is the fault of one that is no JSON. */
function recordsIn(bytes: Buffer, line: number, cause: string): FileRecord[] {
  // `trim` removes a byte-order mark, which files that were joined with `cat` have on later lines too.
  const json = bytes.toString().trim();
  if (json === "") return [];
  const value = parseLeniently(json);
  if (isObject(value)) return [{ line, value }];
  // A file with no line break at its end runs into whatever is appended to it.
  const joined = value === undefined ? asObjects(parseJson(`[${json.replace(/\}\uFEFF?\{"/g, '},{"')}]`)) : [];
  if (joined.length > 0) return joined.map((part) => ({ line, value: part }));
  return [{ line, fault: value === undefined ? cause : "not a JSON object" }];
}

/** Each line is decoded by itself: one character outside ASCII makes all of a text slower to decode and to parse. */
export async function* splitLines(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  abridge?: Abridge,
): AsyncGenerator<FileRecord[]> {
  let line = 0;
  let begun: Buffer[] = [];
  let begunBytes = 0;
  const records: FileRecord[] = [];
  const take = (end: Buffer, cause: string): void => {
    line++;
    if (begunBytes > MAX_LINE_BYTES) records.push({ line, fault: "the line is longer than 64 MB" });
    else {
      const bytes = begunBytes === 0 ? end : Buffer.concat([...begun, end]);
      const value = objectIn(bytes, abridge);
      if (value) records.push({ line, value });
      else for (const record of recordsIn(bytes, line, cause)) records.push(record);
    }
    if (begunBytes > 0) [begun, begunBytes] = [[], 0];
  };

  let lineEnd: number | undefined;
  for await (const chunk of chunks) {
    lineEnd ??= chunk.includes(LF) ? LF : chunk.subarray(0, -1).includes(CR) ? CR : undefined;
    let start = 0;
    for (let end = chunk.indexOf(lineEnd ?? LF); end >= 0; end = chunk.indexOf(lineEnd ?? LF, start)) {
      take(chunk.subarray(start, end), "not valid JSON");
      start = end + 1;
      // The first line is often all that is wanted, to tell the format.
      if (line === 1) yield records.splice(0);
    }
    begunBytes += chunk.length - start;
    // A copy, since the next chunk may overwrite this one.
    if (begunBytes <= MAX_LINE_BYTES && start < chunk.length) begun.push(Buffer.from(chunk.subarray(start)));
    yield records.splice(0);
  }
  take(Buffer.alloc(0), "the last line is cut off");
  yield records;
}

async function* splitItems(chunks: AsyncIterable<string>, layout: JsonLayout): AsyncGenerator<FileRecord[]> {
  const streamer = layout === "array" ? StreamArray.withParser() : StreamValues.withParser();
  const records: FileRecord[] = [];
  // Taken as they come: a stream that fails drops what it still holds, and those items are good.
  streamer.on("data", ({ key, value }: { key: number; value: unknown }) => records.push(itemRecord(key, value)));
  const done = finished(streamer).catch((error: unknown) => error);
  for await (const chunk of chunks) {
    await Promise.race([new Promise((resolve) => streamer.write(chunk, resolve)), done]);
    yield records.splice(0);
    if (streamer.destroyed) break;
  }
  streamer.end();
  const error = await done;
  yield records;
  if (error) throw error;
}
