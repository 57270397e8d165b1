// Whether an issue's occurrences share a file, a rule or a test, or are each another.
import { sum } from "d3-array";
import { DAY_MS } from "../plain/days.ts";
import type { IssueCause } from "../wire/issue-names.ts";
import type { IssueDay, IssueFacts } from "../wire/issues.ts";

/** A name that few of the sessions share says little about the rest. */
export function typical({ commonest, sessions: all }: IssueFacts): IssueFacts["commonest"] {
  const isTypical = (commonest[0]?.sessions ?? 0) >= Math.max(3, all / 4);
  return isTypical ? commonest.filter(({ sessions }) => sessions >= Math.max(2, all / 10)) : [];
}

/** Fewer sessions than this may have worked on one thing in turn. */
export function isBeyondOneTask(sessions: number, { total_sessions }: IssueFacts): boolean {
  return sessions >= Math.max(3, total_sessions * 0.03);
}

/** Their names are those of a test or a type error. */
export const CAN_STAY_RED: readonly IssueCause[] = ["red_check", "type_error"];

/** The test or the type error that is red in so many sessions that their changes are not to blame. */
export function staysRed(issue: IssueFacts): IssueFacts["commonest"][number] | undefined {
  const [first] = issue.commonest;
  return CAN_STAY_RED.includes(issue.cause) && first && isBeyondOneTask(first.sessions, issue) ? first : undefined;
}

/** Chance gives none of this many once in 400 times, but sessions come in bursts of like work. */
const MISSED_HITS = 6;
const QUIET_DAYS = 14;

/** The sessions since `last`, if so many that what hit `hits` sessions until then must have stopped. */
export function quietSessions(daily: readonly IssueDay[], hits: number, last: string): number | undefined {
  if (Date.parse(daily.at(-1)?.day ?? last) - Date.parse(last) < QUIET_DAYS * DAY_MS) return undefined;
  const since = sum(daily, ({ day, total }) => (day > last ? total : 0));
  const before = sum(daily, ({ total }) => total) - since;
  return (hits / Math.max(1, before)) * since >= MISSED_HITS ? since : undefined;
}

/** Someone has mended it, or the work has moved on. */
export function quietSince({ daily, sessions, last_seen }: IssueFacts): number | undefined {
  return quietSessions(daily, sessions, last_seen);
}
