// Money and time that went on nothing, though no call failed.
import { HOUR_MS } from "../../plain/days.ts";
import { groupBy } from "../../plain/group-by.ts";
import { costOf } from "../../rules/spending.ts";
import { isLook } from "../looks.ts";
import { costIfCached, costPerCall, type Work, type WorkCall, type WorkRequest, wentThrough } from "../work.ts";
import { checkOf, isEdit, isFileRead, isPoll, waits } from "./actions.ts";
import { type Trouble, wastedCall } from "./trouble.ts";

/** Providers' long-context prices and most models' windows end here. */
const LARGE_CONTEXT_TOKENS = 200_000;
/** Below this, a cache that was lost is no more than a new session's first request. */
const LEAST_REBUILD_TOKENS = 20_000;
const SLOW_ACTION_MS = 30_000;
/** A second look is ordinary. */
const LEAST_REREADS = 2;
const LEAST_POLLS = 5;

function requestWaste(work: Work, request: WorkRequest): Trouble[] {
  const [input, cached] = [request.inputTokens ?? 0, request.cachedTokens ?? 0];
  const isRebuild = request.idleMs !== null && input - cached >= Math.max(LEAST_REBUILD_TOKENS, cached);
  if (!isRebuild && input <= LARGE_CONTEXT_TOKENS) return [];
  const costUsd = costOf(request, work.prices);
  if (!isRebuild) return [{ cause: "large_context", costUsd, clue: {} }];
  const ifKept = costIfCached(work, request);
  const lost = costUsd === null || ifKept === null ? null : Math.max(0, costUsd - ifKept);
  const hourWouldDo =
    (request.idleMs ?? 0) < HOUR_MS && Boolean(request.cacheWriteTokens) && !request.cacheWrite1hTokens;
  return [{ cause: "cache_rebuild", costUsd: lost, clue: { name: hourWouldDo ? "under_an_hour" : undefined } }];
}

/** Reads of a file that the run had read before, and has not edited since. */
function rereads(work: Work): Trouble[] {
  const fresh = new Set<string>();
  const repeats = new Map<string, { subject: string; calls: number }>();
  for (const call of work.calls) {
    const { file, name } = call;
    if (!file || !wentThrough(call)) continue;
    if (isEdit(call)) fresh.delete(file);
    else if (!isFileRead(call)) continue;
    else if (fresh.has(file)) repeats.set(file, { subject: name, calls: (repeats.get(file)?.calls ?? 0) + 1 });
    else fresh.add(file);
  }
  const each = costPerCall(work);
  return [...repeats]
    .filter(([, { calls }]) => calls >= LEAST_REREADS)
    .sort(([, first], [, second]) => second.calls - first.calls)
    .map(([name, { subject, calls }]) => ({
      cause: "reread",
      calls,
      costUsd: each && each * calls,
      clue: { subject, name },
    }));
}

/** Each look at a job that still runs is a request with the whole context. */
function polls(work: Work): Trouble[] {
  const each = costPerCall(work);
  return [...groupBy(work.calls.filter(isPoll), ({ action, name }) => action ?? name)]
    .filter(([, { length }]) => length >= LEAST_POLLS)
    .map(([name, { length, 0: first }]) => ({
      cause: "polling",
      calls: length,
      costUsd: each && each * length,
      clue: { subject: first?.name, name },
    }));
}

/** All ways of running the tests are one issue, and the run may show a quick one. */
function slowAction(work: Work, call: WorkCall, quickTests: readonly WorkCall[]): Trouble {
  const name = call.action ?? "";
  const key = checkOf(name);
  const quicker = key === "test" ? (quickTests.find(({ action }) => action !== name)?.action ?? undefined) : undefined;
  return {
    ...wastedCall(work, call, { cause: "slow_action", key, clue: { name, quicker, error: undefined } }),
    costUsd: null,
  };
}

function slowActions(work: Work): Trouble[] {
  const timed = work.calls.filter((call) => call.action !== null && wentThrough(call) && call.durationMs !== null);
  // A command that only looks was waiting for the person's leave, which not every transcript marks.
  const slow = timed.filter(
    (call) => (call.durationMs ?? 0) >= SLOW_ACTION_MS && !waits(call) && !isPoll(call) && !isLook(call),
  );
  if (slow.length === 0) return [];
  const quickTests = timed.filter(
    ({ action, outcome, durationMs }) =>
      outcome === "succeeded" && (durationMs ?? 0) < SLOW_ACTION_MS / 2 && checkOf(action ?? "") === "test",
  );
  return slow.map((call) => slowAction(work, call, quickTests));
}

export function findWaste(work: Work): Trouble[] {
  return [
    ...work.requests.flatMap((request) => requestWaste(work, request)),
    ...rereads(work),
    ...polls(work),
    ...slowActions(work),
  ];
}
