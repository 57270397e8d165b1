// What the rules for issues read of a run. The Worker fills it from its tables, and `checkup` from transcripts.
import type { JsonObject } from "../plain/json-object.ts";
import { costOf, type Spending } from "../rules/spending.ts";
import type { CallOutcome } from "../wire/outcomes.ts";
import type { Prices } from "../wire/prices.ts";
import type { Gist } from "./gist.ts";

/** A task is read for corrections and reminders. A longer one is a plan or a paste, and not the person's own words. */
export const TASK_READ = 600;

export interface WorkCall extends Gist {
  name: string;
  kind: "skill" | "tool";
  action: string | null;
  outcome: CallOutcome | null;
  inferred: boolean;
  error: string | null;
  durationMs: number | null;
}

export interface WorkRequest extends Spending {
  /** Since the request before, where the source tells of a long pause. */
  idleMs: number | null;
}

export interface Work {
  agent: string;
  time: number;
  session: string | null;
  project: string | null;
  prompt: string | null;
  success: boolean | null;
  error: string | null;
  durationMs: number | null;
  costUsd: number | null;
  /** Null past `TASK_READ` characters. */
  task: string | null;
  hasTask: boolean;
  /** Then its task answers nothing that the agent did. */
  beginsSession: boolean;
  /** The length of its output, or 0. */
  answerLength: number;
  /** The characters of its messages and arguments, where the whole conversation was sent. */
  written: number | null;
  interrupted: boolean;
  metadata: JsonObject;
  /** In the order in which they were made. */
  calls: readonly WorkCall[];
  requests: readonly WorkRequest[];
  prices: Prices | undefined;
}

export function wentThrough({ outcome }: WorkCall): boolean {
  return outcome === "succeeded" || outcome === "check_failed";
}

/** The run's cost, spread evenly over its calls and its answer. */
export function costPerCall({ costUsd, calls }: Work): number | null {
  return costUsd === null ? null : costUsd / (calls.length + 1);
}

/** What a request would have cost, had all its input come from the cache. */
export function costIfCached({ prices }: Work, request: Spending): number | null {
  const cached = { cachedTokens: request.inputTokens, cacheWriteTokens: 0, cacheWrite1hTokens: 0, costUsd: null };
  return costOf({ ...request, ...cached }, prices);
}
