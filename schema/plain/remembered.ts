import { ownCopy } from "./own-copy.ts";

/** About what an entry takes beside its text. */
const ENTRY_LENGTH = 50;

export interface TextTable<Value> {
  get(text: string): Value | undefined;
  set(text: string, value: Value): unknown;
}

/**
 * `work` with its results kept, for two generations of texts that add up to `mostLength` characters each.
 * A text that would take over a tenth of one is not kept.
 */
export function remembered<Result>(
  work: (text: string) => Result,
  mostLength = 100_000,
  newTable: <Value>() => TextTable<Value> = () => new Map(),
): (text: string) => Result {
  let [young, old, length] = [newTable<{ result: Result }>(), newTable<{ result: Result }>(), 0];
  return (given) => {
    const known = young.get(given);
    if (known) return known.result;
    if (given.length > mostLength / 10) return work(given);
    if (length > mostLength) [young, old, length] = [newTable(), young, 0];
    const text = ownCopy(given);
    const kept = old.get(text) ?? { result: work(text) };
    young.set(text, kept);
    length += text.length + ENTRY_LENGTH;
    return kept.result;
  };
}
