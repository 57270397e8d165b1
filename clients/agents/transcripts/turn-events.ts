import { skillLoadId } from "../../../schema/rules/agent-sources.ts";
import { errorLine } from "../../../schema/rules/error-line.ts";
import type { AgentEvent, CallEvent, RunEvent, UsageEvent } from "../../../schema/wire/events.ts";
import { LIMITS } from "../../../schema/wire/limits.ts";
import { type ContentOptions, sendableContent, sendableError, sendableTask } from "./content.ts";
import { inferOutcome } from "./outcomes.ts";
import { type Project, pathInProject } from "./projects.ts";
import type { ModelResponse, ToolCall, Turn } from "./turn.ts";

/** What all the events of a turn share. */
export interface TurnScope {
  runId: string;
  agent: string;
  project: Project | undefined;
  options: ContentOptions;
}

/** Keeps the event of a very long turn within what a request takes. */
const MOST_MESSAGES = 500;

function messagesOf(
  { said, start }: Turn,
  task: string | undefined,
  output: unknown,
  options: ContentOptions,
): NonNullable<RunEvent["messages"]> {
  const answers = said.slice(-MOST_MESSAGES).map(({ text, time }, place, { length }) => ({
    role: "assistant",
    content: place === length - 1 ? output : sendableContent(text, options),
    time,
  }));
  return [...(task ? [{ role: "user", content: task, time: start }] : []), ...answers];
}

export function runEvent(turn: Turn, { runId, agent, project, options }: TurnScope): RunEvent {
  const { start, end, session, error } = turn;
  const reported = [...turn.reportedRuns].filter((id) => id !== runId);
  const metadata = {
    ...(session && { session }),
    ...(reported.length > 0 && { reported_runs: reported }),
    ...turn.notes.toMetadata(),
  };
  const task = sendableTask(turn.task, options);
  const output = sendableContent(turn.said.at(-1)?.text, options, LIMITS.outputBytes);
  const messages = options.forRules ? [] : messagesOf(turn, task, output, options);
  return {
    type: "run",
    id: runId,
    agent,
    time: start,
    duration_ms: turn.ended && start !== undefined && end !== undefined ? end - start : undefined,
    model: turn.model,
    ...(turn.ended && error !== undefined && { success: false, error: sendableError(errorLine(error)) }),
    session,
    project: project?.name,
    release: turn.release,
    metrics: turn.ended ? { interrupted: turn.interrupted } : undefined,
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    task,
    output,
    messages: messages.length > 0 ? messages : undefined,
  };
}

function fileOf({ file, workdir }: ToolCall, { cwd }: Turn, project: Project | undefined): string | undefined {
  return file && pathInProject(file, workdir ? pathInProject(workdir, cwd, undefined) : cwd, project);
}

export function callEvents(turn: Turn, { runId, agent, project, options }: TurnScope): CallEvent[] {
  const loads = turn.loads.map(
    (load): CallEvent => ({
      type: "call",
      kind: "skill",
      id: load.reportedId ?? load.id ?? skillLoadId(runId, load.name),
      skill: load.name,
      agent,
      run_id: runId,
      time: load.time,
      step: turn.ownsRun ? load.step : undefined,
      metadata: load.typed ? { typed: true } : undefined,
      ...inferOutcome(load, turn),
    }),
  );
  const calls = turn.calls.map((call): CallEvent => {
    const file = options.content ? sendableContent(fileOf(call, turn, project), options) : undefined;
    const skillFiles = call.skillFiles.length > 0 ? call.skillFiles : undefined;
    const { circumstances } = call;
    return {
      type: "call",
      kind: "tool",
      id: call.id,
      skill: call.name,
      agent,
      run_id: runId,
      time: call.time,
      step: turn.ownsRun ? call.step : undefined,
      // The call that was under way when the person interrupted gets no result.
      outcome: call.outcome ?? (turn.interrupted && call === turn.calls.at(-1) ? "refused" : undefined),
      action: call.action,
      error: call.error,
      duration_ms: call.durationMs,
      input: call.input,
      output: call.output,
      metadata: (file ?? skillFiles ?? circumstances) ? { skill_files: skillFiles, file, ...circumstances } : undefined,
    };
  });
  return [...loads, ...calls];
}

export function usageEvent(
  response: ModelResponse,
  { runId, agent }: TurnScope,
  idleMs: number | undefined,
): UsageEvent {
  return {
    type: "usage",
    id: response.usageId,
    run_id: runId,
    agent,
    time: response.time,
    model: response.model,
    input_tokens: response.inputTokens,
    cached_tokens: response.cachedTokens,
    cache_write_tokens: response.cacheWriteTokens || undefined,
    cache_write_1h_tokens: response.cacheWrite1hTokens || undefined,
    output_tokens: response.outputTokens,
    fast: response.fast || undefined,
    cost_usd: response.costUsd,
    skill: response.under?.name,
    metadata: idleMs === undefined ? undefined : { idle_ms: idleMs },
  };
}

/** An event as it would have been without `content`. */
export function withoutContent(event: AgentEvent): AgentEvent {
  if (event.type === "run") return { ...event, task: undefined, output: undefined, messages: undefined };
  if (event.type !== "call" || event.kind !== "tool") return event;
  const { file: _, ...metadata } = event.metadata ?? {};
  const isEmpty = Object.values(metadata).every((value) => value === undefined);
  return { ...event, input: undefined, output: undefined, metadata: isEmpty ? undefined : metadata };
}
