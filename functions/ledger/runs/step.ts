// What one step of the fold reads: the runs that changed first, with all that counts for them.

import { type SQL, sql } from "drizzle-orm";
import { calls } from "../../../schema/tables/calls.ts";
import { changedRuns, countedRuns, rewards, runDays, runs, usage } from "../../../schema/tables/runs.ts";
import { agents } from "../../../schema/tables/subjects.ts";
import { LIMITS } from "../../../schema/wire/limits.ts";
import { prerendered } from "../../base/storage/columns.ts";
import { type Database, type Results, rowsOf, runBatch } from "../../base/storage/database.ts";
import { isFaultOfData } from "../../base/storage/faults.ts";
import { jsonList } from "../../base/storage/json-rows.ts";
import { selectAgentRules } from "../agent-rules.ts";
import { dayOfColumn } from "../calls/changes.ts";
import { isTest } from "../environments.ts";
import { ROLLUPS_VERSION } from "../rollups-version.ts";
import { type EntryMark, SEARCHED_BYTES, SEARCHED_TEXT } from "../search/entries.ts";
import { CELL_COLUMNS } from "./cells.ts";
import { countedField, type StoredRun } from "./contribution.ts";
import { selectTallies } from "./days.ts";
import { SELECT_PRICES } from "./own-prices.ts";
import { IS_OWN_CALL, IS_OWN_REWARD, IS_OWN_USAGE } from "./parts.ts";
import { RUN_COLUMNS, selectRewards, selectUsage } from "./queries.ts";
import type { DaySize } from "./quota.ts";
import { selectLengths } from "./usual-length.ts";
import { CALLS_READ, selectWorkCalls, USAGE_IDLE_MS, WORK_COLUMNS, type WorkRow } from "./work.ts";

/** What a step holds in memory. Parts are calls, usage and values of rewards; bytes are of JSON columns. */
export const STEP = { changes: 5_000, parts: 20_000, bytes: 1_000_000 };
/** A backlog this small is read in one round trip, without first asking how large its runs are. */
const SMALL_STEP = { changes: 1_000, parts: 5_000 };
/** The rows of the runs' cells are read along with the runs, which saves a round trip, unless they are more than this. */
export const TALLIES_READ_AHEAD = 1_000;

export interface ChangedRun extends StoredRun, WorkRow, EntryMark {
  seq: number;
  agentId: number;
  counted: string | null;
  concern: number | null;
  signals: string | null;
  sighted: string | null;
  user: string | null;
  environment: string | null;
  release: string | null;
  assignment: string | null;
  isTest: 0 | 1;
  searchedText: string;
}

const WITH_COUNT = sql`LEFT JOIN ${countedRuns} ON ${countedRuns.runSeq} = ${runs.seq}`;
/** Text stays as it is, where JSON grows as it is parsed. */
const TEXT_BYTES_A_JSON_BYTE = 4;
const BYTES = sql`coalesce(octet_length(${runs.metrics}), 0) + coalesce(octet_length(${runs.metadata}), 0)
  + coalesce(octet_length(${countedRuns.contribution}), 0) + (${SEARCHED_BYTES}) / ${TEXT_BYTES_A_JSON_BYTE}`;
const HEAD = sql`(SELECT max(${changedRuns.seq}) FROM ${changedRuns})`;

/** Conditions on `runs`: those of the step, and those of them whose usage and whose rewards are read. */
interface Choice {
  isChanged: SQL;
  withUsage: SQL;
  withRewards: SQL;
}

/** All that a step needs, for one transaction. `mostParts` is of each kind. */
function readsFor({ isChanged, withUsage, withRewards }: Choice, mostParts: number) {
  const changed = sql`FROM ${runs} WHERE ${isChanged}`;
  const day = dayOfColumn(runs.time);
  const holder = (isTestRun: SQL): SQL => sql`iif(${isTestRun}, -${runs.agentId}, ${runs.agentId})`;
  // Those that the runs go to, and those that they were counted in.
  const cells = sql`
    SELECT ${holder(isTest(runs.environment))}, ${day}, coalesce(${runs.prompt}, ''), coalesce(${runs.promptVersion}, ''),
      coalesce(${runs.model}, '') ${changed}
    UNION SELECT ${holder(countedField("isTest"))}, ${countedField("day")}, ${countedField("prompt")}, ${countedField("promptVersion")},
      ${countedField("model")} FROM ${runs} CROSS JOIN ${countedRuns} ON ${countedRuns.runSeq} = ${runs.seq} WHERE ${isChanged}`;
  return [
    rowsOf<ChangedRun>(sql`
      SELECT ${runs.seq} AS seq, ${runs.agentId} AS agentId, ${RUN_COLUMNS}, ${WORK_COLUMNS},
        ${countedRuns.contribution} AS counted, ${countedRuns.concern} AS concern, ${countedRuns.signals} AS signals,
        ${countedRuns.sighted} AS sighted, ${countedRuns.slot} AS slot, ${countedRuns.digest} AS digest,
        ${runs.user} AS user, ${runs.environment} AS environment, ${runs.release} AS "release", ${SEARCHED_TEXT} AS searchedText,
        ${runs.assignment} AS assignment, ${isTest(runs.environment)} AS isTest
      FROM ${runs} ${WITH_COUNT} WHERE ${isChanged}`),
    selectUsage<{ run: number; skill: string | null; idleMs: number | null }>(
      withUsage,
      sql`${runs.seq} AS run, ${usage.skill} AS skill, ${USAGE_IDLE_MS} AS idleMs`,
      mostParts,
    ),
    selectRewards<{ run: number }>(withRewards, sql`${runs.seq} AS run`, mostParts),
    selectAgentRules(sql`${agents.id} IN (SELECT ${runs.agentId} ${changed})`),
    selectTallies(sql`(${CELL_COLUMNS}) IN (SELECT * FROM (${cells}))`, TALLIES_READ_AHEAD + 1),
    rowsOf<DaySize>(sql`
      SELECT agent AS agentId, own_day AS day,
        (SELECT count(*) FROM ${runDays} WHERE ${runDays.agentId} = agent AND ${runDays.day} = own_day) AS size
      FROM (SELECT DISTINCT ${holder(isTest(runs.environment))} AS agent, ${day} AS own_day ${changed})`),
    SELECT_PRICES,
    selectLengths(sql`(SELECT ${runs.agentId} ${changed})`),
    selectWorkCalls(isChanged, mostParts),
  ] as const;
}

/** A run's size. Its parts are counted only up to just past their limit. */
export interface RunSize {
  seq: number;
  agentId: number;
  calls: number;
  usage: number;
  rewards: number;
}

export interface StepPlan {
  version: number;
  /** The newest change, the last of this step, and about how many it takes. */
  head: number;
  end: number;
  changes: number;
  /** Empty for a small step. */
  sizes: RunSize[];
}

export interface RunStep extends StepPlan {
  rows: Results<ReturnType<typeof readsFor>>;
}

/** The newest change if the backlog is small, and otherwise null. */
const SMALL_END = sql`(SELECT iif(count(*) <= ${SMALL_STEP.changes} AND total(bytes) <= ${STEP.bytes}, max(change), NULL) FROM (
  SELECT ${changedRuns.seq} AS change, ${BYTES} AS bytes
  FROM ${changedRuns} LEFT JOIN ${runs} ON ${runs.id} = ${changedRuns.runId} ${WITH_COUNT} LIMIT ${SMALL_STEP.changes + 1}))`;
const IS_IN_SMALL_STEP = sql`${runs.id} IN
  (SELECT ${changedRuns.runId} FROM ${changedRuns} WHERE ${changedRuns.seq} <= ${SMALL_END})`;

const SMALL_PLAN = rowsOf<{ version: number; end: number | null }>(
  prerendered(sql`SELECT (${ROLLUPS_VERSION}) AS version, ${SMALL_END} AS "end"`),
);
const SMALL_READS = readsFor(
  { isChanged: IS_IN_SMALL_STEP, withUsage: IS_IN_SMALL_STEP, withRewards: IS_IN_SMALL_STEP },
  SMALL_STEP.parts,
).map((read) => prerendered(read.getSQL())) as unknown as ReturnType<typeof readsFor>;

/** The whole backlog, in one round trip. Null if there is none, or it is not small, or it cannot be read. */
export async function readSmallStep(db: Database): Promise<RunStep | null> {
  const answers = await runBatch(db, [SMALL_PLAN, ...SMALL_READS]).catch((error: unknown) => {
    if (!isFaultOfData(error)) throw error;
  });
  if (!answers) return null;
  const [[plan], ...rows] = answers;
  const [, usageRows, rewardRows] = rows;
  const parts = [usageRows, rewardRows, rows.at(-1) ?? []].map(({ length }) => length);
  if (!plan?.end || Math.max(...parts) >= SMALL_STEP.parts) return null;
  return { version: plan.version, head: plan.end, end: plan.end, changes: SMALL_STEP.changes, sizes: [], rows };
}

export const hasTooMuchUsage = ({ usage }: Pick<RunSize, "usage">): boolean => usage > LIMITS.partsPerRun;
export const hasTooManyRewards = ({ rewards }: Pick<RunSize, "rewards">): boolean => rewards > LIMITS.partsPerRun;

function countParts(
  table: typeof calls | typeof usage | typeof rewards,
  isOwn: SQL,
  most = LIMITS.partsPerRun + 1,
): SQL {
  return sql`(SELECT count(*) FROM (SELECT 1 FROM ${table} WHERE ${isOwn} LIMIT ${most}))`;
}

/** Takes as many of the first changes as fit in memory, and at least one run's. Null if there are none. */
export async function planStep(db: Database, mostChanges: number): Promise<StepPlan | null> {
  const [[state], waiting] = await runBatch(db, [
    rowsOf<{ version: number; head: number | null }>(sql`SELECT (${ROLLUPS_VERSION}) AS version, ${HEAD} AS head`),
    rowsOf<Omit<RunSize, "seq"> & { seq: number | null; first: number; last: number; bytes: number }>(sql`
      SELECT first, last, ${runs.seq} AS seq, ${runs.agentId} AS agentId, ${BYTES} AS bytes,
        ${countParts(calls, IS_OWN_CALL, CALLS_READ)} AS calls,
        ${countParts(usage, IS_OWN_USAGE)} AS usage, ${countParts(rewards, IS_OWN_REWARD)} AS rewards
      FROM (SELECT run, min(change) AS first, max(change) AS last FROM (
          SELECT ${changedRuns.runId} AS run, ${changedRuns.seq} AS change FROM ${changedRuns} ORDER BY 2 LIMIT ${mostChanges})
        GROUP BY run) LEFT JOIN ${runs} ON ${runs.id} = run ${WITH_COUNT} ORDER BY first`),
  ]);
  if (!state?.head || !waiting[0]) return null;
  const sizes: RunSize[] = [];
  let [parts, bytes, end] = [0, 0, 0];
  for (const { seq, first, last, ...size } of waiting) {
    parts += size.calls + size.usage + size.rewards;
    bytes += size.bytes;
    if (sizes.length > 0 && (parts > STEP.parts || bytes > STEP.bytes)) {
      end = first - 1;
      break;
    }
    end = Math.max(end, last);
    if (seq !== null) sizes.push({ ...size, seq });
  }
  return { version: state.version, head: state.head, end, changes: end - waiting[0].first + 1, sizes };
}

export async function readStep(db: Database, plan: StepPlan): Promise<RunStep> {
  const except = (isLeftOut: (size: RunSize) => boolean): SQL =>
    sql`${runs.seq} IN ${jsonList(plan.sizes.filter((size) => !isLeftOut(size)).map(({ seq }) => seq))}`;
  const choice = {
    isChanged: except(() => false),
    withUsage: except(hasTooMuchUsage),
    withRewards: except(hasTooManyRewards),
  };
  return { ...plan, rows: await runBatch(db, readsFor(choice, -1)) };
}
