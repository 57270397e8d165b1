// Other programs' formats drift, so readers take each field that has the expected type and ignore the rest.

import { createHash } from "node:crypto";
import { isObject, type JsonObject } from "../../../schema/plain/json-object.ts";

const LARGEST_AMOUNT = 1e14;

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}

/** For comparing and looking up. `String` would throw on an object with a field named `toString`. */
export function asKey(value: unknown): string {
  return typeof value === "object" ? "" : String(value ?? "");
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** A number that can be a count, a duration or a cost. */
export function asAmount(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && value < LARGEST_AMOUNT ? value : undefined;
}

export function asCount(value: unknown): number {
  return Math.round(asAmount(value) ?? 0);
}

/** Epoch milliseconds, from those or from a timestamp. */
export function asTime(value: unknown): number | undefined {
  return asAmount(typeof value === "string" ? Date.parse(value) : value);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  let whole = "";
  for (const block of Array.isArray(content) ? content : []) {
    const text = isObject(block) ? asText(block.text) : undefined;
    if (text) whole = whole ? `${whole}\n${text}` : text;
  }
  return whole;
}

/** 128 bits that depend on the values alone, not on key order or spacing. */
export function digest(...values: unknown[]): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash("sha256").update(JSON.stringify(values, sorted)).digest("hex").slice(0, 32);
}
