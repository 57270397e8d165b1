import { and, asc, desc, eq, lt, ne, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { sortCauses } from "../../schema/issues/attention.ts";
import { DAY_MS, type DayRange, dateToDay } from "../../schema/plain/days.ts";
import { callDays, calls } from "../../schema/tables/calls.ts";
import { runDays, runs } from "../../schema/tables/runs.ts";
import { agents, skills } from "../../schema/tables/subjects.ts";
import { reportParts, reports } from "../../schema/tables/verdicts.ts";
import type { Report } from "../../schema/wire/reports.ts";
import { type Database, readRows, runBatch, type Statement } from "../base/storage/database.ts";
import { WATERMARK } from "../base/storage/state.ts";
import { dayOfColumn } from "../ledger/calls/changes.ts";
import { ALL_AGENTS } from "../ledger/calls/days.ts";
import type { SnapshotScope } from "../ledger/snapshot.ts";
import { arrayPieces, fieldPieces, inParts } from "./json-pieces.ts";
import { withNewerFields } from "./older-reports.ts";

export type ReportRow = typeof reports.$inferSelect;

/** A row holds 2 MB, and a UTF-16 code unit takes up to 3 bytes. */
const PART_LENGTH = 600_000;

/** The report's JSON in order. Negative parts hold all that comes before the list of skills, and can be read alone. */
function partsOf({ skills: listed, ...rest }: Report): { part: number; json: string }[] {
  const head = [...inParts(fieldPieces(rest), ',"skills":', PART_LENGTH)];
  const tail = inParts(arrayPieces(listed), "}", PART_LENGTH);
  return [...head, ...tail].map((json, index) => ({ part: index - head.length, json }));
}

/** They replace any report with the same id. */
export function reportWrites(db: Database, report: Report, snapshotId: string): Statement[] {
  const row = {
    id: report.id,
    kind: report.kind,
    fromDay: dateToDay(report.period.from),
    toDay: dateToDay(report.period.to),
    generatedAt: Date.parse(report.generated_at),
    snapshotId,
    skills: report.skills.length,
    needingAttention: sortCauses(report).troubled.length,
  };
  return [
    db.insert(reports).values(row).onConflictDoUpdate({ target: reports.id, set: row }),
    db.delete(reportParts).where(eq(reportParts.reportId, row.id)),
    ...partsOf(report).map((part) => db.insert(reportParts).values({ reportId: row.id, ...part })),
  ];
}

export async function writeReport({ db, snapshot }: SnapshotScope, report: Report): Promise<void> {
  await runBatch(db, reportWrites(db, report, snapshot.id));
}

export async function readReport(db: Database, id: string, withSkills = true): Promise<Report | undefined> {
  const parts = await db
    .select({ json: reportParts.json })
    .from(reportParts)
    .where(and(eq(reportParts.reportId, id), withSkills ? undefined : lt(reportParts.part, 0)))
    .orderBy(asc(reportParts.part));
  if (parts.length === 0) return undefined;
  return withNewerFields(JSON.parse(parts.map(({ json }) => json).join("") + (withSkills ? "" : "[]}")) as Report);
}

export async function readReportRow(db: Database, id: string): Promise<ReportRow | undefined> {
  const [row] = await db.select().from(reports).where(eq(reports.id, id));
  return row;
}

/** Without `latest`; the newest period first. */
export function readArchive(
  db: Database,
  after: [toDay: number, id: string] | null,
  limit: number,
): Promise<ReportRow[]> {
  const [toDay, id] = after ?? [];
  return db
    .select()
    .from(reports)
    .where(
      and(ne(reports.kind, "latest"), after ? sql`(${reports.toDay}, ${reports.id}) < (${toDay}, ${id})` : undefined),
    )
    .orderBy(desc(reports.toDay), desc(reports.id))
    .limit(limit);
}

/** Those of the months that have calls or runs and no report. */
export async function readUnreported<Month extends DayRange & { id: string }>(
  db: Database,
  months: readonly Month[],
): Promise<Month[]> {
  const inMonth = sql`BETWEEN month.value->>'from' AND month.value->>'to'`;
  const rows = await readRows<{ id: string }>(
    db,
    sql`SELECT value->>'id' AS id FROM json_each(${JSON.stringify(months)}) AS month
        WHERE iif(value->>'id' IN (SELECT ${reports.id} FROM ${reports}), false,
          EXISTS (SELECT 1 FROM ${callDays} WHERE ${callDays.agentId} = ${ALL_AGENTS}
            AND ${callDays.skillId} IN (SELECT ${skills.id} FROM ${skills}) AND ${callDays.day} ${inMonth})
          OR EXISTS (SELECT 1 FROM ${runDays}
            WHERE ${runDays.agentId} IN (SELECT ${agents.id} FROM ${agents}) AND ${runDays.day} ${inMonth}))`,
  );
  return months.filter(({ id }) => rows.some((row) => row.id === id));
}

/** From the first day with a call or a run to the last. Null if there is none. */
export async function readDaysWithData(db: Database): Promise<DayRange | null> {
  const ends = (end: SQL): SQL => sql`(
    SELECT ${end}(day) FROM (
      SELECT (SELECT ${end}(${callDays.day}) FROM ${callDays}
        WHERE ${callDays.agentId} = ${ALL_AGENTS} AND ${callDays.skillId} = ${skills.id}) AS day FROM ${skills}
      UNION ALL SELECT ${dayOfColumn(sql`(SELECT ${end}(${runs.time}) FROM ${runs} WHERE ${runs.agentId} = ${agents.id})`)} FROM ${agents}
      UNION ALL SELECT ${dayOfColumn(sql`${end}(${calls.time})`)} FROM ${calls} WHERE ${calls.seq} > ${WATERMARK}))`;
  const [days] = await readRows<DayRange | { from: null; to: null }>(
    db,
    sql`SELECT ${ends(sql`min`)} AS "from", ${ends(sql`max`)} AS "to"`,
  );
  return days && days.to !== null ? days : null;
}

/** Calls and runs on these days. It reads at most `enough` rows of each table, so the count is exact only below that. */
export async function countActivity(db: Database, { from, to }: DayRange, enough: number): Promise<number> {
  const during = (time: SQLWrapper): SQL => sql`${time} >= ${from * DAY_MS} AND ${time} < ${(to + 1) * DAY_MS}`;
  const [row] = await readRows<{ count: number }>(
    db,
    sql`SELECT (SELECT total(count) FROM (
          SELECT ${callDays.ok} + ${callDays.fail} + ${callDays.unknown} AS count FROM ${skills} CROSS JOIN ${callDays}
          ON ${callDays.agentId} = ${ALL_AGENTS} AND ${callDays.skillId} = ${skills.id}
            AND ${callDays.day} BETWEEN ${from} AND ${to} LIMIT ${enough}))
        + (SELECT count(*) FROM (
          SELECT 1 FROM ${agents} CROSS JOIN ${runs} ON ${runs.agentId} = ${agents.id} AND ${during(runs.time)} LIMIT ${enough}))
        + (SELECT count(*) FROM (
          SELECT 1 FROM ${calls} WHERE ${calls.seq} > ${WATERMARK} AND ${during(calls.time)} LIMIT ${enough}))
        AS count`,
  );
  return row?.count ?? 0;
}
