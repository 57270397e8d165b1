// Gathers the events of transcripts into runs, one file at a time, as the server's tables would.

import { gistOf, type Keep } from "../../../schema/issues/gist.ts";
import { TASK_READ, type Work, type WorkCall, type WorkRequest } from "../../../schema/issues/work.ts";
import { HashTable } from "../../../schema/plain/hash-table.ts";
import { quickHash } from "../../../schema/plain/quick-hash.ts";
import { remembered } from "../../../schema/plain/remembered.ts";
import { cutText } from "../../../schema/plain/shorten.ts";
import { redactText } from "../../../schema/redaction/redactor.ts";
import { spentOn } from "../../../schema/rules/spending.ts";
import type { AgentEvent, CallEvent, RunEvent, UsageEvent } from "../../../schema/wire/events.ts";
import { stepsOf } from "../../agents/transcripts/turn.ts";
import type { Destination } from "../import/read-files.ts";
import type { Origin, Route } from "../import/sender.ts";
import { asAmount } from "../import/values.ts";

type Place = Pick<Work, "agent" | "time" | "session" | "project" | "beginsSession">;

interface OpenRun {
  event?: RunEvent;
  calls: (WorkCall & { step: number })[];
  requests: WorkRequest[];
}

/** A store holds many sessions in one file. */
const MOST_OPEN_RUNS = 500;

/** The same files and flags come again and again. */
const redacted = remembered(redactText);
const keep: Keep = (text, bytes) => cutText(redacted(text), bytes);

function callOf(event: CallEvent, place: number): OpenRun["calls"][number] {
  const { skill, kind, action, outcome, inferred, error, duration_ms, step } = event;
  return Object.assign(gistOf(event, keep, stepsOf), {
    name: skill,
    kind: kind ?? "skill",
    action: action ?? null,
    outcome: outcome ?? null,
    inferred: inferred ?? false,
    error: error ?? null,
    durationMs: duration_ms ?? null,
    step: step ?? place,
  } as const);
}

function requestOf(event: UsageEvent): WorkRequest {
  return {
    time: Number(event.time ?? Date.now()),
    model: event.model ?? null,
    inputTokens: event.input_tokens ?? null,
    cachedTokens: event.cached_tokens,
    cacheWriteTokens: event.cache_write_tokens,
    cacheWrite1hTokens: event.cache_write_1h_tokens,
    outputTokens: event.output_tokens ?? null,
    fast: event.fast,
    costUsd: event.cost_usd ?? null,
    idleMs: asAmount(event.metadata?.idle_ms) ?? null,
  };
}

/** `event` is absent for a sub-agent's part of a run, and for what a later copy of the run adds. */
function workOf(place: Place, { event, calls, requests }: OpenRun): Work {
  const { agent, time, session, project, beginsSession } = place;
  const whole = { time, model: null, inputTokens: null, outputTokens: null, costUsd: event?.cost_usd ?? null };
  return {
    agent,
    time,
    session,
    project,
    beginsSession,
    prompt: null,
    success: event?.success ?? null,
    error: event?.error ?? null,
    durationMs: event?.duration_ms ?? null,
    costUsd: spentOn(whole, requests).costUsd,
    task: event?.task && event.task.length <= TASK_READ ? redactText(event.task) : null,
    hasTask: Boolean(event?.task),
    answerLength: typeof event?.output === "string" ? event.output.length : 0,
    written: null,
    interrupted: event?.metrics?.interrupted === true,
    metadata: event?.metadata ?? {},
    calls: calls.sort((first, second) => first.step - second.step),
    requests,
    prices: undefined,
  };
}

export class WorkReader implements Destination {
  private readonly open = new Map<string, OpenRun>();
  private readonly places = new Map<string, Place>();
  /** A resumed or forked session repeats calls and responses. */
  private readonly counted = new HashTable();
  private file: string | undefined;
  private session: RunEvent["session"];

  constructor(private readonly take: (id: string, work: Work) => void) {}

  add(_: Route, item: object, { file }: Origin): void {
    const event = item as AgentEvent;
    const isNewSession = event.type === "run" && event.session !== this.session;
    if (file !== this.file || (isNewSession && this.open.size > MOST_OPEN_RUNS)) this.close();
    this.file = file;
    if (event.type === "run") this.addRun(event);
    else if (event.type !== "reward" && this.isNew(event)) {
      const run = this.openRun(String(event.run_id));
      if (event.type === "call") run.calls.push(callOf(event, run.calls.length));
      else run.requests.push(requestOf(event));
    }
  }

  async drain(): Promise<void> {}

  async flush(): Promise<void> {
    this.close();
  }

  private addRun(event: RunEvent): void {
    const id = String(event.id);
    const beginsSession = !event.session || event.session !== this.session;
    this.session = event.session;
    if (this.places.has(id) && !this.open.has(id)) return;
    this.openRun(id).event = event;
    this.places.set(id, {
      beginsSession,
      agent: event.agent ?? "",
      time: Number(event.time ?? Date.now()),
      session: event.session?.toString() ?? null,
      project: event.project?.toString() ?? null,
    });
  }

  private isNew({ type, id, run_id }: CallEvent | UsageEvent): boolean {
    const key = quickHash(type === "call" ? String(id) : `${run_id} ${id}`);
    if (this.counted.get(key)) return false;
    this.counted.set(key, 1);
    return true;
  }

  private openRun(id: string): OpenRun {
    const run = this.open.get(id) ?? { calls: [], requests: [] };
    this.open.set(id, run);
    return run;
  }

  private close(): void {
    for (const [id, run] of this.open) {
      const place = this.places.get(id);
      if (place) this.take(id, workOf(place, run));
    }
    this.open.clear();
  }
}
