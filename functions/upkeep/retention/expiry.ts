// Raw events expire once the rollups hold them. The rollups stay.

import { type Column, type SQL, sql } from "drizzle-orm";
import { DAY_MS, dayOf } from "../../../schema/plain/days.ts";
import { calls, errorDays } from "../../../schema/tables/calls.ts";
import { state } from "../../../schema/tables/deployment.ts";
import { spanLinks } from "../../../schema/tables/otlp.ts";
import { assignments } from "../../../schema/tables/prompts.ts";
import { changedRuns, countedRuns, rewards, runs, usage } from "../../../schema/tables/runs.ts";
import { runSteps } from "../../../schema/tables/steps.ts";
import { agents } from "../../../schema/tables/subjects.ts";
import { expiredIds, sweeps } from "../../../schema/tables/upkeep.ts";
import type { Scope } from "../../base/scope.ts";
import { readSettings } from "../../base/settings/settings.ts";
import { columnsOf, commaList } from "../../base/storage/columns.ts";
import { runBatch, type Statement } from "../../base/storage/database.ts";
import { selectId } from "../../base/storage/ids.ts";
import { jsonList } from "../../base/storage/json-rows.ts";
import { WATERMARK } from "../../base/storage/state.ts";
import { describeTable, tablesWith } from "../../base/storage/tables.ts";
import { CAUSES_KEPT, isRarerThan } from "../../ledger/calls/errors.ts";
import { CALL_KEY } from "../../ledger/calls/ids.ts";
import { type Identity, traceOf } from "../../ledger/expired-ids.ts";
import { IS_RECENT_LINK } from "../../ledger/runs/span-links.ts";
import { DELETE_STALE_MARKS } from "../../verdicts/issues/marks.ts";
import { PURGE_STEPS } from "../purge-steps.ts";
import { deleteRows, type Stage, type Sweep, singleStep, updateRows } from "../stage.ts";

/** Outputs make a run's row large. */
export const RUNS_A_STEP = 1_000;

/** The horizon is the start of a UTC day, and never moves back. Its sweep is named for the horizon before it. */
export async function moveHorizonTo({ db }: Scope, time: number): Promise<void> {
  const { kind, target, name, stage } = columnsOf(sweeps);
  const horizon = sql`max(coalesce(${state.horizon}, ${time}), ${time})`;
  await runBatch(db, [
    sql`INSERT OR IGNORE INTO ${sweeps} (${kind}, ${target}, ${name}, ${stage})
        SELECT 'expiry', ${horizon}, ${state.horizon}, 0 FROM ${state}`,
    db.update(state).set({ horizon }),
  ]);
}

/** A job step. */
export async function advanceHorizon(scope: Scope): Promise<Record<string, number>> {
  const { retention_days: days } = await readSettings(scope);
  if (days !== null) await moveHorizonTo(scope, (dayOf(scope.now) - days) * DAY_MS);
  return {};
}

type Stored<Type> = Omit<Extract<Identity, { type: Type }>, "type"> & { dated: 0 | 1 };

function leaveTraces<Type extends Identity["type"]>(type: Type): (rows: Stored<Type>[]) => Statement[] {
  return (rows) => {
    const traces = rows.flatMap((row) => traceOf({ ...row, type } as Identity, row.dated === 1) ?? []);
    return traces.length === 0 ? [] : [sql`INSERT OR IGNORE INTO ${expiredIds} SELECT * FROM ${jsonList(traces)}`];
  };
}

const idColumn = (column: Column): SQL => sql`${selectId(column)} AS ${sql.identifier(column.name)}`;

export function expiryStages({ target: horizon }: Sweep): Stage[] {
  // A run that stays may be counted again, and needs all its parts for that.
  const isOldWithNoRun = ({ time, runId }: typeof rewards | typeof usage | typeof runSteps): SQL =>
    sql`${time} < ${horizon} AND NOT EXISTS (SELECT 1 FROM ${runs} WHERE ${runs.id} = ${runId})`;
  return [
    deleteRows(describeTable(calls), {
      where: sql`${calls.time} < ${horizon} AND ${calls.seq} <= ${WATERMARK}`,
      limit: 10_000,
      select: sql`${calls.dated}, ${selectId(CALL_KEY)} AS id,
        (SELECT ${agents.name} FROM ${agents} WHERE ${agents.id} = ${calls.agentId}) AS agent`,
      after: leaveTraces("call"),
    }),
    deleteRows<Stored<"run">>(describeTable(runs), {
      where: sql`${runs.time} < ${horizon} AND ${runs.id} NOT IN (SELECT ${changedRuns.runId} FROM ${changedRuns})
        AND NOT EXISTS
          (SELECT 1 FROM ${assignments} WHERE ${assignments.token} = ${runs.assignment} AND ${assignments.changes} > 0)`,
      limit: RUNS_A_STEP,
      select: commaList([runs.dated, idColumn(runs.id)]),
      before: (_, chosen) => chosen.flatMap(deleteRunRecords),
      after: leaveTraces("run"),
    }),
    singleStep(() => [DELETE_STALE_MARKS]),
    deleteRows(describeTable(rewards), {
      where: isOldWithNoRun(rewards),
      select: sql`${rewards.dated}, ${idColumn(rewards.id)}, ${idColumn(rewards.runId)}, ${rewards.taskKey},
        ${rewards.name}, ${rewards.source}`,
      after: leaveTraces("reward"),
    }),
    deleteRows(describeTable(usage), {
      where: isOldWithNoRun(usage),
      select: commaList([usage.dated, idColumn(usage.id), idColumn(usage.runId)]),
      after: leaveTraces("usage"),
    }),
    deleteRows(describeTable(errorDays), {
      where: sql`${errorDays.day} < ${dayOf(horizon)} AND ${isRarerThan(CAUSES_KEPT.expired)}`,
    }),
    // An example is one call's own text, with the values that its cause leaves out.
    updateRows(
      describeTable(errorDays),
      sql`${errorDays.day} < ${dayOf(horizon)} AND ${errorDays.example} <> ${errorDays.cause}`,
      sql`${columnsOf(errorDays).example} = ${errorDays.cause}`,
    ),
    deleteRows(describeTable(runSteps), { where: isOldWithNoRun(runSteps) }),
    PURGE_STEPS,
  ];
}

/** SQLite gives a deleted run's `seq` out again, so nothing may keep it. Its steps go too, once they are purged. */
export function deleteRunRecords(chosen: SQL): Statement[] {
  const { runSeq } = columnsOf(countedRuns);
  const records = tablesWith(countedRuns.runSeq).map(
    ({ name }) =>
      sql`DELETE FROM ${sql.raw(name)} WHERE ${runSeq} IN (SELECT ${runs.seq} FROM ${runs} WHERE ${chosen})`,
  );
  const ids = sql`(SELECT ${runs.id} FROM ${runs} WHERE ${chosen})`;
  return [
    ...records,
    sql`DELETE FROM ${runSteps} WHERE ${runSteps.runId} IN ${ids}`,
    sql`DELETE FROM ${spanLinks} WHERE ${IS_RECENT_LINK} AND ${spanLinks.runId} IN ${ids}`,
  ];
}
