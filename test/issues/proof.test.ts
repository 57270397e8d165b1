import { randomBeta, randomBinomial, randomLcg, randomPoisson } from "d3-random";
import { expect, test } from "vitest";
import { compareAround } from "../../schema/issues/proof.ts";
import { dayToDate } from "../../schema/plain/days.ts";

const dated = (days: [sessions: number, total: number][]) =>
  days.map(([sessions, total], day) => ({ day: dayToDate(day), sessions, total }));
const times = (count: number, sessions: number, total = 5) => Array<[number, number]>(count).fill([sessions, total]);
const judge = (before: [number, number][], after: [number, number][]) =>
  compareAround(dated([...before, [3, 5], ...after]), dayToDate(before.length));

test("the part of its day that came before the change counts as before", () => {
  const { before, after } = compareAround(dated([[9, 12], ...times(6, 0)]), dayToDate(0), { sessions: 8, total: 10 });
  expect([before, after]).toEqual([
    { sessions: 8, total: 10 },
    { sessions: 0, total: 30 },
  ]);
});

test("the verdict follows the share of sessions, and leaves out the day of the change", () => {
  expect(judge(times(12, 2), times(6, 0))).toEqual({
    verdict: "helped",
    before: { sessions: 24, total: 60 },
    after: { sessions: 0, total: 30 },
    returned: false,
  });
  expect(judge(times(12, 2), times(1, 0)).verdict).toBe("too_early");
  expect(judge(times(12, 2), times(14, 2)).verdict).toBe("no_change");
  expect(judge(times(12, 1), times(8, 4)).verdict).toBe("worse");
  expect(judge([], times(9, 2)).verdict).toBe("too_early");
});

test("an issue that comes back has returned, and a fall at another time is not the change's doing", () => {
  expect(judge(times(12, 2), [...times(8, 0), ...times(4, 3)])).toMatchObject({ verdict: "helped", returned: true });
  expect(judge([...times(10, 3), ...times(6, 0)], times(10, 0)).verdict).toBe("too_early");
  expect(judge(times(15, 3), [...times(12, 3), ...times(30, 0)]).verdict).toBe("no_change");
});

/** The fix comes on the first day after the tenth that ends a bad three days. The verdict is read every second day. */
function verdictsOver(seed: number, sessionsADay: number, likeness: number, effect: number, trials = 200) {
  const random = randomLcg(seed);
  const dayAt = (rate: number): [number, number] => {
    const total = 1 + randomPoisson.source(random)(sessionsADay - 1)();
    const size = 1 / likeness - 1;
    return [randomBinomial.source(random)(total, randomBeta.source(random)(rate * size, (1 - rate) * size)())(), total];
  };
  const seen = Array.from({ length: trials }, () => {
    const before = Array.from({ length: 10 }, () => dayAt(0.3));
    const isBad = () => before.slice(-3).reduce((excess, [hit, total]) => excess + hit - 0.4 * total, 0) > 0;
    while (!isBad() && before.length < 30) before.push(dayAt(0.3));
    const after = Array.from({ length: 14 }, () => dayAt(0.3 * effect));
    return [2, 4, 6, 8, 10, 12, 14].map((days) => judge(before, after.slice(0, days)).verdict);
  });
  return (...verdicts: string[]) => seen.filter((read) => read.some((one) => verdicts.includes(one))).length / trials;
}

test.each([
  [5, 0.01],
  [5, 0.2],
  [40, 0.1],
])(
  "with %i sessions a day, alike by %f, a useless fix is seldom judged, and a good one mostly is",
  (size, likeness) => {
    const [useless, good] = [verdictsOver(0.1, size, likeness, 1), verdictsOver(0.2, size, likeness, 0.1)];
    expect(useless("helped", "worse")).toBeLessThan(0.05);
    expect(good("helped")).toBeGreaterThan(0.65);
    expect(good("no_change", "worse")).toBeLessThan(0.02);
  },
);
