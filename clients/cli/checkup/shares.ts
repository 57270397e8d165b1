// How two threads share the families. The main one goes from the first on, and the second takes stretches from the end.
import { sum } from "d3-array";
import { HashTable } from "../../../schema/plain/hash-table.ts";

/** Of the bytes that are left. The stretches shrink, so that both threads end at about the same time. */
const STRETCH_SHARE = 1 / 3;

/**
 * The second thread's families. `taken` has a 1 for each that either thread has. A stretch is read from its start, since
 * a session that repeats part of another mostly follows it closely.
 */
export function* stretchesFromEnd(sizes: readonly number[], taken: Uint8Array): Generator<number> {
  for (let end = sizes.length, start = end; end > 0; end = start) {
    let bytes = STRETCH_SHARE * sum(sizes, (size, family) => (Atomics.load(taken, family) ? 0 : size));
    while (start > 0 && bytes >= 0 && Atomics.exchange(taken, start - 1, 1) === 0) bytes -= sizes[--start] ?? 0;
    if (start === end) return;
    for (let family = start; family < end; family++) yield family;
  }
}

/**
 * The family that comes first keeps what two share. These are the ones that must be read again for that: each that
 * shares a key with the main thread's, or was read out of order, and all that share one with those.
 */
export function misread(
  inOrderRead: readonly { family: number; keys: Iterable<number> }[],
  isMainThreads: (key: number) => boolean,
): Set<number> {
  const holders = new HashTable();
  const sharers = new Map(inOrderRead.map(({ family }) => [family, new Set<number>()]));
  const again = new Set<number>();
  for (const { family, keys } of inOrderRead) {
    for (const key of keys) {
      const other = holders.get(key) ?? family;
      holders.set(key, family);
      if (other > family || isMainThreads(key)) again.add(family);
      if (other === family) continue;
      sharers.get(family)?.add(other);
      sharers.get(other)?.add(family);
    }
  }
  for (const family of again) for (const other of sharers.get(family) ?? []) again.add(other);
  return again;
}
