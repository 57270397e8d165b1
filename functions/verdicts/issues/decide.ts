import { eq } from "drizzle-orm";
import { DAYS_BEFORE } from "../../../schema/issues/proof.ts";
import { type DayRange, dayOf, daysEnding } from "../../../schema/plain/days.ts";
import { issueMarks, sightings } from "../../../schema/tables/issues.ts";
import type { WindowQuery } from "../../../schema/wire/common.ts";
import type { IssueDecision, IssueFacts, IssueMark } from "../../../schema/wire/issues.ts";
import { Problem } from "../../base/http/problem.ts";
import { windowOf } from "../../base/http/window.ts";
import type { Scope } from "../../base/scope.ts";
import { runBatch } from "../../base/storage/database.ts";
import { REPORT_CHANGED } from "../../base/storage/state.ts";
import { takeSnapshot } from "../../ledger/snapshot.ts";
import { readIssues } from "./list.ts";

export async function decideIssue(
  given: Scope,
  id: string,
  { status, file, expected_status }: IssueDecision,
  shown: WindowQuery,
): Promise<IssueMark> {
  const scope = await takeSnapshot(given);
  const { db, now } = scope;
  const findIn = async (window: DayRange): Promise<IssueFacts | undefined> =>
    (await readIssues(scope, { window })).issues.find((listed) => listed.id === id);
  const asShown = expected_status && (await findIn(windowOf(shown, now)));
  if (asShown?.status !== expected_status) throw new Problem(409, (errors) => errors.issueMoved);
  const [seen] = await db.select({ issue: sightings.issue }).from(sightings).where(eq(sightings.issue, id)).limit(1);
  // Skills that only a scan knows of are an issue without sightings.
  const recent = status === "fixed" || !seen ? await findIn(daysEnding(dayOf(now), DAYS_BEFORE)) : undefined;
  const issue = recent ?? asShown;
  if (!seen && !issue) throw new Problem(404, (errors) => errors.unknownIssue({ id: id.slice(0, 60) }));

  const mark = status !== "open" && { issue: id, status, time: now, file: file ?? null, before: issue?.daily ?? [] };
  await runBatch(db, [
    db.delete(issueMarks).where(eq(issueMarks.issue, id)),
    ...(mark ? [db.insert(issueMarks).values(mark)] : []),
    REPORT_CHANGED,
  ]);
  return { id, status };
}
