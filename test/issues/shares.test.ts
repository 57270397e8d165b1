import fc from "fast-check";
import { expect, test } from "vitest";
import { misread, stretchesFromEnd } from "../../clients/cli/checkup/shares.ts";
import { HashTable } from "../../schema/plain/hash-table.ts";
import { quickHash } from "../../schema/plain/quick-hash.ts";

test("the family that comes first keeps each key, however the threads share the work", () => {
  const family = fc.record({ size: fc.nat(9), keys: fc.array(fc.nat(30), { maxLength: 3 }) });
  const property = fc.property(fc.array(family, { maxLength: 20 }), fc.nat(20), (families, ofMain) => {
    const taken = Uint8Array.from(families, (_, index) => Number(index < ofMain));
    const sizes = families.map(({ size }) => size);
    const second = [...stretchesFromEnd(sizes, taken)];
    const first = [...families.keys()].slice(0, ofMain);
    expect([...first, ...second.toSorted((a, b) => a - b)]).toEqual([...families.keys()]);

    const claims = (order) => {
      const seen = new Set();
      return order.flatMap((index) =>
        families[index].keys.filter((key) => seen.size < seen.add(key).size).map((key) => `${index} ${key}`),
      );
    };
    const again = misread(
      second.map((index) => ({ family: index, keys: families[index].keys })),
      (key) => first.some((index) => families[index].keys.includes(key)),
    );
    const kept = claims(second).filter((claim) => !again.has(Number.parseInt(claim, 10)));
    const own = claims([...first, ...[...again].sort((a, b) => a - b)]);
    expect([...own, ...kept].sort()).toEqual(claims([...families.keys()]).sort());
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a hash table holds what a map does, as it grows", () => {
  const [table, map] = [new HashTable(), new Map()];
  const keys = [0, ...Array.from({ length: 10_000 }, (_, index) => quickHash(`id ${index % 7_000}`))];
  for (const [value, key] of keys.entries()) for (const held of [table, map]) held.set(key, value);
  expect([...keys, 1].map((key) => table.get(key))).toEqual([...keys, 1].map((key) => map.get(key)));
});
