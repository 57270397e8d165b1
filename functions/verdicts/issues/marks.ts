// What people say about issues, and the edits of skills that a scan has dated.
import { and, eq, gte, type SQL, sql } from "drizzle-orm";
import type { IssueTally } from "../../../schema/issues/evidence.ts";
import { byStatus, withProof } from "../../../schema/issues/status.ts";
import { DAY_MS, type DayRange, dateToDay, dayOf, toTimestamp } from "../../../schema/plain/days.ts";
import { issueMarks, sightings } from "../../../schema/tables/issues.ts";
import { skills } from "../../../schema/tables/subjects.ts";
import type { IssueFacts } from "../../../schema/wire/issues.ts";
import type { Database } from "../../base/storage/database.ts";

export type Mark = typeof issueMarks.$inferSelect;

export interface Changes {
  marks: Mark[];
  editedSkills: { name: string; updatedAt: number | null }[];
}

/** A mark goes when the last run of its issue has expired or been erased. */
export const DELETE_STALE_MARKS: SQL = sql`
  DELETE FROM ${issueMarks} WHERE NOT EXISTS (SELECT 1 FROM ${sightings} WHERE ${sightings.issue} = ${issueMarks.issue})`;

export async function readChanges(db: Database, { from }: DayRange): Promise<Changes> {
  const [marks, editedSkills] = await Promise.all([
    db.select().from(issueMarks),
    db
      .select({ name: skills.name, updatedAt: skills.updatedAt })
      .from(skills)
      .where(and(eq(skills.kind, "skill"), gte(skills.updatedAt, from * DAY_MS))),
  ]);
  return { marks, editedSkills };
}

function withMark(issue: IssueFacts, { status, time, file, before }: Mark, tally?: IssueTally): IssueFacts {
  if (status === "ignored") return { ...issue, status };
  const sessionsOf = (isAfter: boolean): Set<string> =>
    new Set(tally?.sample.filter((run) => run.time > time === isAfter).map(({ session }) => session));
  const begunBefore = sessionsOf(false);
  const hitsSince = [...sessionsOf(true)].filter((session) => !begunBefore.has(session)).length;
  // The window moves on, and leaves the days before the fix behind.
  const leftBehind = before.filter(({ day }) => day < (issue.daily[0]?.day ?? ""));
  // What its own day held when the mark was made came before it, and may be all that did.
  const earlierThatDay = before.find(({ day }) => dateToDay(day) === dayOf(time));
  const daily = [...leftBehind, ...issue.daily];
  const change = { change: file === null ? "mark" : "rule", file, time: toTimestamp(time) } as const;
  return { ...withProof({ ...issue, daily }, change, hitsSince, earlierThatDay), daily: issue.daily };
}

/** A later mark counts if no session came between, as when the window holds an import of old transcripts. */
function countsIn({ time, status, before }: Mark, { to }: DayRange): boolean {
  return status === "ignored" || dayOf(time) <= to || before.every(({ day }) => dateToDay(day) <= to);
}

/** Only the changes that were made by the window's end count. */
export function withChanges(
  issues: readonly IssueFacts[],
  tallies: readonly IssueTally[],
  { marks, editedSkills }: Changes,
  window: DayRange,
): IssueFacts[] {
  const end = (window.to + 1) * DAY_MS;
  const changed = issues.map((issue) => {
    const mark = marks.find((one) => one.issue === issue.id && countsIn(one, window));
    const tally = tallies.find(({ id }) => id === issue.id);
    if (mark) return withMark(issue, mark, tally);
    const time = editedSkills.find(({ name }) => name === (issue.fix?.skill ?? issue.subject))?.updatedAt;
    if (!time || time >= end || time < Date.parse(issue.first_seen)) return issue;
    return withProof(issue, { change: "edit", file: "SKILL.md", time: toTimestamp(time) });
  });
  return byStatus(changed);
}
