import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Refusal } from "../wire/otlp.ts";
import { packedId } from "./columns.ts";

/** Spans and log records that mapped to no event, so that a user can see why a page is empty. */
export const ignoredTelemetry = sqliteTable(
  "ignored_telemetry",
  {
    agent: text("agent").notNull(),
    signal: text("signal", { enum: ["traces", "logs"] }).notNull(),
    count: integer("count").notNull(),
    example: text("example").notNull(),
    lastAt: integer("last_at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.signal] })],
);

/** Spans that may lie between two model spans. See `functions/ledger/runs/span-links.ts`. */
export const spanLinks = sqliteTable(
  "span_links",
  {
    /** Of its receipt. It comes first, so that old links are found without an index. */
    day: integer("day").notNull(),
    runId: packedId("run_id").notNull(),
    id: packedId("id").notNull(),
    parentId: packedId("parent_id").notNull(),
  },
  (table) => [primaryKey({ columns: [table.day, table.runId, table.id] })],
);

/** Senders seldom show a refusal to anyone, so the server counts them. */
export const refusals = sqliteTable(
  "refusals",
  {
    /** The agent of a bound key, or empty. */
    agent: text("agent").notNull(),
    signal: text("signal").$type<Refusal["signal"]>().notNull(),
    status: integer("status").notNull(),
    count: integer("count").notNull(),
    detail: text("detail").notNull(),
    lastAt: integer("last_at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.signal, table.status] })],
);
