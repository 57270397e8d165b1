// A skill is out of use only if other calls were recorded meanwhile. After an old import, the data merely ends.
import { DAY_MS, dayOf, daysEnding } from "../../../schema/plain/days.ts";
import type { Scope } from "../../base/scope.ts";
import { readDayTotals } from "../../ledger/calls/totals.ts";
import { callsIn, STANDARD_DAYS } from "../health/inputs.ts";

/** Many skills are wanted only every few weeks, so a shorter rest means nothing. */
export const REST_DAYS = STANDARD_DAYS;
/** Someone who works once a week still goes without the skill. A longer gap is one in the records. */
const LONGEST_GAP_DAYS = 7;
/** Enough for the rest of someone who works one day a month. */
const DAYS_READ = 180;

/** The latest last use that leaves a full rest since. `days` are those with calls, oldest first. */
export function restStartIn(days: readonly number[]): number {
  let left = REST_DAYS;
  for (let place = days.length - 1; place >= 0; place--) {
    const day = days[place] as number;
    const gap = Math.min(LONGEST_GAP_DAYS, day - (days[place - 1] ?? -Infinity));
    if (gap >= left) return (day - left + 1) * DAY_MS;
    left -= gap;
  }
  return -Infinity;
}

export async function readRestStart({ db, now }: Scope): Promise<number> {
  const totals = await readDayTotals(db, daysEnding(dayOf(now), DAYS_READ));
  const days = totals.filter((sums) => callsIn(sums) > 0).map(({ day }) => day);
  return restStartIn(days.sort((first, second) => first - second));
}
