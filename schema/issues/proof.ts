// Did a change help? It compares the share of sessions that an issue hit before the change with the share since.
import { greatest, sum } from "d3-array";
import { dayOf, dayToDate } from "../plain/days.ts";
import type { IssueDay, IssueProof, SessionShare } from "../wire/issues.ts";

/** The verdict is read again each day, and for each issue, so the usual 2 would often cry wolf. */
const VERDICT_Z = 3;
/** An issue is picked when it is at its worst, so a bad spell stands for the past only if it is far beyond chance. */
const SPELL_Z = 4;
/** Ruling out that the share has halved only ends a wait. */
const NO_CHANGE_Z = 2;
const LEAST_SESSIONS = { verdict: 5, noChange: 20 };
/** Sessions of one day share a task. So a day of 40 counts as 18 at most, even where the days are too few to show it. */
const LEAST_LIKENESS = 0.03;
/** Older days say little about what would have happened next. */
export const DAYS_BEFORE = 60;

export type Comparison = Pick<IssueProof, "verdict" | "before" | "after">;

function pooled(days: readonly SessionShare[]): SessionShare {
  return { sessions: sum(days, ({ sessions }) => sessions), total: sum(days, ({ total }) => total) };
}

export function rateOf({ sessions, total }: SessionShare): number {
  return total === 0 ? 0 : sessions / total;
}

/** The correlation between two sessions of one day, from how much more the days of each part differ than chance allows. */
function likenessIn(...parts: (readonly SessionShare[])[]): number {
  let [excess, room] = [0, 0];
  for (const days of parts) {
    const rate = rateOf(pooled(days));
    if (rate === 0 || rate === 1 || days.length < 2) continue;
    const pearson = sum(days, ({ sessions, total }) => (sessions - total * rate) ** 2 / (total * rate * (1 - rate)));
    excess += (pearson * days.length) / (days.length - 1) - days.length;
    room += sum(days, ({ total }) => total - 1);
  }
  return Math.min(1, Math.max(LEAST_LIKENESS, room > 0 ? excess / room : 0));
}

/** As many independent sessions as these are worth. */
function discounted(days: readonly SessionShare[], likeness: number): SessionShare {
  const all = pooled(days);
  const total = sum(days, (day) => day.total / (1 + (day.total - 1) * likeness));
  return { sessions: rateOf(all) * total, total };
}

function deviance({ sessions, total }: SessionShare, rate: number): number {
  const term = (seen: number, expected: number): number => (seen > 1e-9 ? seen * Math.log(seen / expected) : 0);
  return Math.max(0, 2 * (term(sessions, total * rate) + term(total - sessions, total * (1 - rate))));
}

/** By the likelihood ratio, which holds for small counts too. Above 0 where the later share is the larger. */
function riseZ(earlier: readonly SessionShare[], later: readonly SessionShare[]): number {
  const likeness = likenessIn(earlier, later);
  const [first, second] = [discounted(earlier, likeness), discounted(later, likeness)];
  const rate = rateOf(pooled([first, second]));
  return Math.sign(rateOf(second) - rateOf(first)) * Math.sqrt(deviance(first, rate) + deviance(second, rate));
}

/** The index of the day from which the share most clearly rose (for a positive `z`) or fell, if it did by that much. */
function breakIn(days: readonly SessionShare[], z: number): number | undefined {
  const splits = days.slice(1).map((_, index) => {
    const start = index + 1;
    return { start, clarity: riseZ(days.slice(0, start), days.slice(start)) / z };
  });
  const clearest = greatest(splits, ({ clarity }) => clarity);
  return clearest && clearest.clarity >= 1 ? clearest.start : undefined;
}

/** What to expect had nothing been changed. A fall that came before the change is not to its credit. */
function baselineOf(days: readonly SessionShare[]): readonly SessionShare[] {
  const spell = days.slice(breakIn(days, SPELL_Z));
  return spell.slice(breakIn(spell, -VERDICT_Z));
}

function verdictOn(before: readonly SessionShare[], after: readonly SessionShare[]): IssueProof["verdict"] {
  const [was, is] = [pooled(before), pooled(after)];
  if (Math.min(was.total, is.total) < LEAST_SESSIONS.verdict) return "too_early";
  const z = riseZ(before, after);
  if (z <= -VERDICT_Z) return "helped";
  // A bad spell that had begun, and merely goes on, is not the change's fault.
  if (z >= VERDICT_Z && riseZ(before.slice(breakIn(before, 2)), after) >= 2) return "worse";
  const halved = before.map(({ sessions, total }) => ({ sessions: sessions / 2, total }));
  const missesHalf = was.sessions > 0 && riseZ(halved, after) >= NO_CHANGE_Z;
  return is.total >= LEAST_SESSIONS.noChange && missesHalf ? "no_change" : "too_early";
}

/** The day of the change holds sessions of both kinds, so only its earlier part counts, where that is known. */
function daysAround(
  daily: readonly IssueDay[],
  time: string,
  earlierThatDay?: SessionShare,
): [before: SessionShare[], after: SessionShare[]] {
  const changed = dayToDate(dayOf(Date.parse(time)));
  const before = [...daily.filter(({ day }) => day < changed), ...(earlierThatDay ? [earlierThatDay] : [])];
  return [before.slice(-DAYS_BEFORE), daily.filter(({ day }) => day > changed)];
}

/** `returned`: it had helped, and then the issue came back. The figures are then those up to its return. */
export function compareAround(
  daily: readonly IssueDay[],
  time: string,
  earlierThatDay?: SessionShare,
): Comparison & { returned: boolean } {
  const [past, since] = daysAround(daily, time, earlierThatDay);
  const before = baselineOf(past);
  const compare = (after: readonly SessionShare[]): Comparison => ({
    verdict: verdictOn(before, after),
    before: pooled(before),
    after: pooled(after),
  });
  const back = breakIn(since, VERDICT_Z);
  const atFirst = compare(since.slice(0, back));
  if (back !== undefined && atFirst.verdict === "helped") {
    return { ...atFirst, returned: rateOf(pooled(since.slice(back))) >= rateOf(atFirst.before) / 2 };
  }
  // A fall that came long after the change has another cause.
  const untilFall = compare(since.slice(0, breakIn(since, -SPELL_Z)));
  return { ...(untilFall.verdict === "no_change" ? untilFall : compare(since)), returned: false };
}
