import { sql } from "drizzle-orm";
import { dayOf } from "../../../schema/plain/days.ts";
import { spanLinks } from "../../../schema/tables/otlp.ts";
import { usage } from "../../../schema/tables/runs.ts";
import type { CallerScope } from "../../base/scope.ts";
import { columnsOf } from "../../base/storage/columns.ts";
import type { Statement } from "../../base/storage/database.ts";
import { packId, storedId } from "../../base/storage/ids.ts";
import { fieldsOf, tablesOf } from "../../base/storage/json-rows.ts";
import { deleteOldLinks, endOfLinks, isLinked } from "../../ledger/runs/span-links.ts";
import { insertSelect } from "../events/writes/merge.ts";
import { ON_FOREIGN_RUN, SENT_ID, SENT_RUN_ID } from "../events/writes/sent.ts";
import type { SpanLink } from "./mapping.ts";

const sent = fieldsOf<{ day: number; parent_id: string }>("sent");
const INSERT = insertSelect(spanLinks, {
  day: sent.day,
  runId: SENT_RUN_ID,
  id: SENT_ID,
  parentId: storedId(sent.parent_id),
});

/** Stores the links, and moves the usage that came before them up to the span that they lead to. */
export function writeLinks({ caller: { agent }, now }: CallerScope, links: readonly SpanLink[]): Statement[] {
  const rows = links.map(({ traceId, spanId, above }) => ({
    day: dayOf(now),
    run_id: packId(traceId),
    id: packId(spanId),
    parent_id: packId(above),
    agent,
    bound: agent !== null,
  }));
  return tablesOf(rows).flatMap(({ table, rows: { length } }) => [
    deleteOldLinks(now, 2 * length),
    sql`${INSERT} FROM ${table} AS sent WHERE NOT ${ON_FOREIGN_RUN} ON CONFLICT DO NOTHING`,
    sql`UPDATE ${usage} SET ${columnsOf(usage).parentId} = ${endOfLinks(usage.runId, usage.parentId)}
        WHERE ${usage.runId} IN (SELECT ${SENT_RUN_ID} FROM ${table} AS sent) AND ${isLinked(usage.runId, usage.parentId)}`,
  ]);
}
