import { type SQL, sql } from "drizzle-orm";
import { runs, usage } from "../../../../schema/tables/runs.ts";
import { columnsOf, prerendered } from "../../../base/storage/columns.ts";
import { type PackedId, selectId, storedId, unpackId } from "../../../base/storage/ids.ts";
import { fieldsOf, tablesOf } from "../../../base/storage/json-rows.ts";
import { endOfLinks, isLinked } from "../../../ledger/runs/span-links.ts";
import type { UsageRow } from "../rows.ts";
import type { IngestBatch } from "./batch.ts";
import { FIRST, insertSelect, joinedJson, LARGEST, type Rule, sameRule, updateIfChanged } from "./merge.ts";
import { ON_FOREIGN_RUN, rejectOnForeignRuns, SENT_AGENT_ID, SENT_ID, SENT_RUN_ID } from "./sent.ts";

const [old, again, sent] = [columnsOf(usage), columnsOf(usage, "excluded"), fieldsOf<UsageRow>("sent")];

const RUN_OWNER = sql`(SELECT ${runs.agentId} FROM ${runs} WHERE ${runs.id} = ${again.runId})`;

/** A bound key sent the stored row before the run turned out to be another agent's. */
const IS_STRAY = sql`(${old.bound} AND ${old.agentId} <> ${RUN_OWNER})`;

function unlessStray(rule: Rule): Rule {
  return (stored, given) => sql`iif(${IS_STRAY}, ${given}, ${rule(stored, given)})`;
}

/**
 *     stored row  sent with                     the row
 *     stray       any key                       is replaced
 *     other       a key that is not bound       is completed
 *     other       a key bound to its agent      is completed
 *     other       a key bound to another agent  stays
 */
const COMPLETE_USAGE = updateIfChanged(
  usage,
  {
    ...sameRule(
      ["bound", "time", "dated"],
      unlessStray((stored) => stored),
    ),
    ...sameRule(["parentId", "agentId", "model", "skill", "fast"], unlessStray(FIRST)),
    // A streamed reply is reported again as it grows.
    ...sameRule(
      ["inputTokens", "cachedTokens", "cacheWriteTokens", "cacheWrite1hTokens", "outputTokens", "costUsd"],
      unlessStray(LARGEST),
    ),
    metadata: unlessStray(joinedJson("stored")),
  },
  { when: sql`(NOT ${again.bound} OR ${IS_STRAY} OR ${again.agentId} = coalesce(${old.agentId}, ${RUN_OWNER}))` },
);

const SENT_PARENT = storedId(sent.parent_id);

const INSERT = insertSelect(usage, {
  runId: SENT_RUN_ID,
  id: SENT_ID,
  parentId: sql`iif(${isLinked(SENT_RUN_ID, SENT_PARENT)}, ${endOfLinks(SENT_RUN_ID, SENT_PARENT)}, ${SENT_PARENT})`,
  agentId: sql`${SENT_AGENT_ID} AS known_agent`,
  bound: sent.bound,
  time: sent.time,
  dated: sent.dated,
  model: sent.model,
  skill: sent.skill,
  inputTokens: sent.input_tokens,
  cachedTokens: sent.cached_tokens,
  cacheWriteTokens: sent.cache_write_tokens,
  cacheWrite1hTokens: sent.cache_write_1h_tokens,
  fast: sent.fast,
  outputTokens: sent.output_tokens,
  costUsd: sent.cost_usd,
  metadata: sent.metadata,
});

const OR_COMPLETE = prerendered(sql`
  WHERE (${sent.agent} IS NULL OR known_agent IS NOT NULL) AND NOT ${ON_FOREIGN_RUN}
  ON CONFLICT (${old.runId}, ${old.id}) ${COMPLETE_USAGE}
  RETURNING ${selectId(old.runId)} AS run_id, ${selectId(old.id)} AS id`);

const MAIN_MODEL = prerendered(sql`(SELECT ${usage.model} FROM ${usage}
  WHERE ${usage.runId} = ${runs.id} AND ${usage.model} IS NOT NULL AND (NOT ${usage.bound} OR ${usage.agentId} = ${runs.agentId})
  GROUP BY ${usage.model} ORDER BY total(${usage.outputTokens}) DESC, ${usage.model} LIMIT 1)`);

/** A run that names no model takes the one that has written most of its usage so far. */
export function takeModelFromUsage(sentRows: SQL, runId: SQL): SQL {
  return sql`UPDATE ${runs} SET ${columnsOf(runs).model} = ${MAIN_MODEL}
    WHERE ${runs.id} IN (SELECT ${runId} FROM ${sentRows} AS sent) AND ${runs.model} IS NULL AND ${MAIN_MODEL} IS NOT NULL`;
}

type UsageKey = Pick<UsageRow, "id" | "run_id">;

const keyOf = ({ id, run_id }: UsageKey): string => `${unpackId(run_id)}\0${unpackId(id)}`;

export function writeUsage(batch: IngestBatch, events: readonly UsageRow[]): void {
  rejectOnForeignRuns(batch, events);
  for (const { table, rows } of tablesOf(events)) {
    batch.add<{ id: PackedId; run_id: PackedId }>(sql`${INSERT} FROM ${table} AS sent ${OR_COMPLETE}`, (changed) =>
      batch.acceptByKey(rows, changed, keyOf),
    );
  }
  const runIds = new Set(events.filter(({ model }) => model !== null).map(({ run_id }) => run_id));
  for (const { table } of tablesOf([...runIds].map((run_id) => ({ run_id }))))
    batch.add(takeModelFromUsage(table, SENT_RUN_ID));
}
