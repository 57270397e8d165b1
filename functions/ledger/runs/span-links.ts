// Usage names the model span that wraps it, which is then left out. The spans between the two may come in any request,
// so each is kept for a day or two as a link to the span above it.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { dayOf } from "../../../schema/plain/days.ts";
import { spanLinks } from "../../../schema/tables/otlp.ts";
import type { Counts } from "../../base/job-step.ts";
import type { Scope } from "../../base/scope.ts";
import { commaList } from "../../base/storage/columns.ts";
import { runBatch, type Statement } from "../../base/storage/database.ts";

/** Bounds a walk up a trace, also where parents form a loop. */
export const DEEPEST_WRAPPER = 16;
/** Requests that bring links delete more old ones than that, so the job has only the last ones left to do. */
const DELETED_BY_JOB = 200_000;

const { day, runId, id, parentId } = spanLinks;
const NEWEST_DAY = sql`(SELECT max(${day}) FROM ${spanLinks})`;

/** Naming the days lets a query use the primary key. */
export const IS_RECENT_LINK: SQL = sql`${day} IN (${NEWEST_DAY}, ${NEWEST_DAY} - 1)`;

const isLinkOf = (run: SQLWrapper, span: SQLWrapper): SQL =>
  sql`${IS_RECENT_LINK} AND ${runId} = ${run} AND ${id} = ${span}`;

export function isLinked(run: SQLWrapper, span: SQLWrapper): SQL {
  return sql`EXISTS (SELECT 1 FROM ${spanLinks} WHERE ${isLinkOf(run, span)})`;
}

/** Where the links lead from a span: to a model's span, or to one that has not come yet. */
export function endOfLinks(run: SQLWrapper, span: SQLWrapper): SQL {
  return sql`(WITH RECURSIVE above(span, depth) AS (
      SELECT ${span}, 0
      UNION SELECT ${parentId}, depth + 1 FROM above CROSS JOIN ${spanLinks}
      WHERE ${isLinkOf(run, sql`above.span`)} AND depth < ${DEEPEST_WRAPPER})
    SELECT span FROM above ORDER BY depth DESC LIMIT 1)`;
}

export function deleteOldLinks(now: number, most: number): Statement {
  const key = commaList([day, runId, id]);
  return sql`DELETE FROM ${spanLinks} WHERE (${key}) IN
    (SELECT ${key} FROM ${spanLinks} WHERE ${day} < ${dayOf(now) - 1} LIMIT ${most})`;
}

/** A job step. */
export async function expireLinks({ db, now }: Scope): Promise<Counts> {
  await runBatch(db, [deleteOldLinks(now, DELETED_BY_JOB)]);
  return {};
}
