// A `Map` reads all of a text that is its key, and V8 then copies it. This finds a text by a sample of it.
import type { TextTable } from "../../schema/plain/remembered.ts";

const mix = (hash: number, part: number): number => Math.imul(hash ^ (hash >>> 15) ^ part, 0x9e3779b1);

/** Messages mostly differ in length, so a few characters are enough. */
function sampleOfText(text: string): number {
  const { length } = text;
  const stride = (length >> 4) + 1;
  let hash = length;
  for (let at = length - 1; at >= 0; at -= at > length - 8 ? 1 : stride) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** An attribute's name and the start of its value, which are read whole. */
const START_BYTES = 64;

export function sampleOfBytes(bytes: DataView, start: number, end: number): number {
  const stride = Math.max(4, (end - start) >> 3);
  let hash = end - start;
  for (let at = start; at < end - 4; at += at < start + START_BYTES ? 4 : stride) hash = mix(hash, bytes.getInt32(at));
  return end < 4 ? hash : mix(hash, bytes.getInt32(end - 4));
}

/** Of two texts with the same sample, it keeps the later. */
export class TextCache<Value> {
  /** By a number that is small enough for V8 to keep as an integer. */
  readonly #bySample = new Map<number, { text: string; value: Value }>();

  get(sample: number, text: string): Value | undefined {
    const kept = this.#bySample.get(sample >> 1);
    return kept?.text === text ? kept.value : undefined;
  }

  set(sample: number, text: string, value: Value): void {
    this.#bySample.set(sample >> 1, { text, value });
  }

  clear(): void {
    this.#bySample.clear();
  }
}

export function sampledTable<Value>(): TextTable<Value> {
  const cache = new TextCache<Value>();
  return {
    get: (text) => cache.get(sampleOfText(text), text),
    set: (text, value) => cache.set(sampleOfText(text), text, value),
  };
}
