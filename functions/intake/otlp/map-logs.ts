import { codexTurnKey, runCallId, STAND_IN, skillLoadId, turnRunId } from "../../../schema/rules/agent-sources.ts";
import { callEnd } from "../../../schema/rules/call-end.ts";
import { CODEX_SHELLS, codexCommand, codexToolName, readCodexOutput } from "../../../schema/rules/codex-calls.ts";
import { actionOf, shellSteps } from "../../../schema/rules/shell/action.ts";
import type { AgentEvent, CallEvent } from "../../../schema/wire/events.ts";
import { digestId } from "../digest-id.ts";
import { amountOf, jsonFieldOf, KEYS, loadedSkillOf, textOf, withholdsSkillName } from "./attributes.ts";
import { claudeCodeEnd } from "./claude-code-spans.ts";
import { genAiRewards } from "./evaluations.ts";
import { isTraceId } from "./ids.ts";
import { type Envelope, Mapping, type Sender, senderOf } from "./mapping.ts";
import { type Attributes, type Batch, type LogRecord, toMilliseconds } from "./telemetry.ts";

/** An event of Claude Code or Codex. */
interface Entry {
  attributes: Attributes;
  sender: Sender;
  /** When it ended. */
  time: number | undefined;
  runId: string | undefined;
  /** The run of the turn that it names. Most of Codex's events name none, and their run is the whole session. */
  turnRunId: string | undefined;
  /** The skill that the model last chose in this turn. */
  chosenSkill: string | undefined;
}

function startOf({ attributes, time }: Entry): number | undefined {
  return time && time - Math.round(amountOf(attributes, KEYS.durationMs) ?? 0);
}

/** For an event with no id of its own. A retry repeats its time and attributes, and no other event does. */
function contentId({ attributes, time }: Entry): string {
  return digestId(JSON.stringify([time, ...attributes]));
}

function callOf(entry: Entry, kind: "skill" | "tool", skill: string): CallEvent {
  const callId = textOf(entry.attributes, KEYS.callId);
  const { sender, runId } = entry;
  const id = callId && runCallId(runId ?? contentId(entry), callId);
  return {
    type: "call",
    kind,
    skill,
    id: id ?? contentId(entry),
    agent: sender.agent,
    run_id: runId,
    time: startOf(entry),
  };
}

/** A load says nothing of the outcome, and these logs do not say when a turn ends. So it stays unknown. */
function skillLoad(entry: Entry): CallEvent[] {
  const skill = loadedSkillOf(entry.attributes);
  if (skill === undefined) return [];
  const runId = entry.turnRunId ?? entry.runId;
  const id = runId ? skillLoadId(runId, skill) : contentId(entry);
  return [{ ...callOf(entry, "skill", skill), id }];
}

function claudeCall(entry: Entry, end: Partial<CallEvent>): CallEvent[] {
  const { attributes } = entry;
  const tool = textOf(attributes, KEYS.tool);
  if (tool === "Skill") {
    const skill = loadedSkillOf(attributes) ?? entry.chosenSkill;
    const failure = end.outcome === "succeeded" ? {} : { ...end, duration_ms: undefined };
    return skill === undefined ? [] : [{ ...callOf(entry, "skill", skill), ...failure }];
  }
  const server = jsonFieldOf(attributes, KEYS.toolParameters, "mcp_server_name");
  const serverTool = jsonFieldOf(attributes, KEYS.toolParameters, "mcp_tool_name");
  const name = tool === "mcp_tool" && server && serverTool ? `mcp__${server}__${serverTool}` : tool;
  return name === undefined ? [] : [{ ...callOf(entry, "tool", name), ...end }];
}

function claudeCommand({ attributes }: Entry): string | undefined {
  return jsonFieldOf(attributes, KEYS.toolParameters, "full_command")?.toString();
}

function claudeToolResult(entry: Entry): CallEvent[] {
  const end = claudeCodeEnd(entry.attributes, claudeCommand(entry));
  const whole =
    entry.sender.contentOptIn && end.outcome === "failed" ? textOf(entry.attributes, KEYS.error) : undefined;
  return claudeCall(entry, { ...end, error: whole ?? end.error });
}

/** A call that is refused has no result. */
function claudeDecision(entry: Entry): CallEvent[] {
  if (textOf(entry.attributes, KEYS.decision) !== "reject") return [];
  const byRule = ["config", "hook"].includes(textOf(entry.attributes, KEYS.decider) ?? "");
  const calls = claudeCall(entry, { outcome: "refused", action: actionOf(claudeCommand(entry) ?? "") });
  return byRule ? calls.map((call) => ({ ...call, metadata: { ...call.metadata, by_rule: true } })) : calls;
}

function codexToolResult(entry: Entry): CallEvent[] {
  const { attributes, sender } = entry;
  const tool = textOf(attributes, KEYS.tool);
  if (tool === undefined) return [];
  const input = textOf(attributes, KEYS.toolArguments);
  const result = readCodexOutput(textOf(attributes, KEYS.output) ?? "");
  // Codex calls a command a success whenever it ran at all.
  if (textOf(attributes, KEYS.success) === "false" && !result.outcome) result.success = false;
  // The tools that an `exec` program calls have events of their own, and a poll only relays a command's exit.
  if (tool === "exec" && input?.includes("tools.")) return [];
  if (tool === "write_stdin" && result.exitCode !== undefined) result.success = true;
  const command = CODEX_SHELLS.has(tool) ? commandIn(input) : undefined;
  return [
    {
      ...callOf(entry, "tool", codexToolName(tool, textOf(attributes, KEYS.toolNamespace))),
      ...callEnd(result, command === undefined ? undefined : shellSteps(command)),
      // The event's own duration includes any wait for approval.
      duration_ms:
        result.success === undefined ? undefined : (result.durationMs ?? amountOf(attributes, KEYS.durationMs)),
      ...(sender.contentOptIn && { input, output: result.output }),
    },
  ];
}

function commandIn(input: string | undefined): string | undefined {
  try {
    const { cmd, command } = JSON.parse(input ?? "");
    return codexCommand(cmd ?? command);
  } catch {
    // Exporters cut long attributes, which leaves broken JSON.
    return undefined;
  }
}

function usage(entry: Entry, id: string, inputTokens: number): AgentEvent[] {
  const { attributes, runId, sender } = entry;
  if (runId === undefined) return [];
  const written1h = amountOf(attributes, KEYS.cacheWrite1hTokens) ?? 0;
  return [
    {
      type: "usage",
      id,
      run_id: runId,
      agent: sender.agent,
      time: entry.time,
      model: textOf(attributes, KEYS.model),
      input_tokens: inputTokens,
      cached_tokens: amountOf(attributes, KEYS.cachedTokens),
      cache_write_tokens: Math.max(0, (amountOf(attributes, KEYS.cacheWriteTokens) ?? 0) - written1h) || undefined,
      cache_write_1h_tokens: written1h || undefined,
      fast: textOf(attributes, KEYS.speed) === "fast" || undefined,
      output_tokens: amountOf(attributes, KEYS.outputTokens),
      cost_usd: amountOf(attributes, KEYS.cost),
      skill: loadedSkillOf(attributes),
    },
  ];
}

function claudeUsage(entry: Entry): AgentEvent[] {
  const tokens = (keys: readonly string[]): number => amountOf(entry.attributes, keys) ?? 0;
  const input = tokens(KEYS.uncachedTokens) + tokens(KEYS.cachedTokens) + tokens(KEYS.cacheWriteTokens);
  return usage(entry, textOf(entry.attributes, KEYS.requestId) ?? contentId(entry), input);
}

function codexUsage(entry: Entry): AgentEvent[] {
  const input = amountOf(entry.attributes, KEYS.inputTokens);
  // Most of these events are pieces of a stream. Only the last carries tokens.
  return input ? usage(entry, contentId(entry), input) : [];
}

/** Each front end has a service name of its own. Hooks and imports, which report the same calls, use these. */
const SERVICE_AGENTS: [string, RegExp][] = [
  ["claude-code", /^claude-code-desktop$/],
  ["codex", /^codex[-_ ](?:cli_rs|exec|tui|vscode|desktop|app.server|sdk_ts)$/i],
];

const WITHHELD_NAME = "skill_activated with its name withheld: set OTEL_LOG_TOOL_DETAILS=1 for Claude Code";
const USER_PROMPT = "user_prompt";

/** By the event's name without its prefix. */
const READERS: Record<"claude-code" | "codex", Map<string, (entry: Entry) => AgentEvent[]>> = {
  "claude-code": new Map([
    ["tool_result", claudeToolResult],
    ["tool_decision", claudeDecision],
    ["api_request", claudeUsage],
    // A skill that the model chose is counted by its tool result, which has the id that hooks and transcripts use.
    ["skill_activated", (entry) => (isTyped(entry.attributes) ? skillLoad(entry) : [])],
  ]),
  codex: new Map([
    ["tool_result", codexToolResult],
    ["sse_event", codexUsage],
    ["websocket_event", codexUsage],
    ["skill_invocation", skillLoad],
  ]),
};

function isTyped(attributes: Attributes): boolean {
  const trigger = textOf(attributes, KEYS.skillTrigger);
  return trigger !== "claude-proactive" && trigger !== "nested-skill";
}

function stretchOfRun(entry: Entry, id: string, isPrompt: boolean): AgentEvent {
  const { attributes, sender, time } = entry;
  const start = startOf(entry);
  const task = isPrompt && sender.contentOptIn ? textOf(attributes, KEYS.task) : undefined;
  return {
    type: "run",
    id,
    partial: true,
    agent: sender.agent,
    time: start,
    duration_ms: time && start && time - start,
    task: task && !/^[<[]REDACTED[>\]]$/.test(task) ? task : undefined,
    model: textOf(attributes, KEYS.model),
    session: textOf(attributes, KEYS.agentSession),
    release: textOf(attributes, KEYS.agentVersion),
    metadata: id === entry.turnRunId ? undefined : STAND_IN,
  };
}

function nameOf({ attributes, eventName, body }: LogRecord): string {
  return textOf(attributes, KEYS.eventName) ?? (eventName || (isPrefixed(body, "claude_code.") ? String(body) : ""));
}

function isPrefixed(value: unknown, prefix: string): boolean {
  return typeof value === "string" && value.startsWith(prefix);
}

function sourceOf(record: LogRecord, name: string, sender: Sender): "claude-code" | "codex" | undefined {
  if (name.startsWith("codex.")) return "codex";
  const isClaude =
    [name, record.body].some((text) => isPrefixed(text, "claude_code.")) || /^claude.code/.test(sender.agent);
  return isClaude ? "claude-code" : undefined;
}

function timeOf({ attributes, timeUs, observedUs }: LogRecord): number | undefined {
  return (
    toMilliseconds(timeUs) ||
    Date.parse(textOf(attributes, KEYS.eventTime) ?? "") ||
    toMilliseconds(observedUs) ||
    undefined
  );
}

/** Reads the events of Claude Code and Codex, and evaluations from anyone. */
export function mapLogs(batches: Batch<LogRecord>[], envelope: Envelope): Mapping {
  const mapping = new Mapping();
  const chosenSkills = new Map<string | undefined, string | undefined>();
  const withholding = new Set<string>();
  for (const { resource, items } of batches) {
    const service = senderOf(resource, envelope);
    const sender = {
      ...service,
      agent: SERVICE_AGENTS.find(([, names]) => names.test(service.agent))?.[0] ?? service.agent,
    };
    for (const record of items) {
      const { attributes } = record;
      const fullName = nameOf(record);
      const source = sourceOf(record, fullName, sender);
      const events: AgentEvent[] = isTraceId(record.traceId)
        ? genAiRewards(attributes, record, record.timeUs || record.observedUs)
        : [];
      if (source) {
        const name = fullName.replace(/^(?:claude_code|codex)\./, "");
        const turn = textOf(attributes, KEYS.turn);
        const session = textOf(attributes, KEYS.agentSession);
        const ofTurn = turn && turnRunId(source, source === "codex" ? codexTurnKey(session, turn) : turn);
        const ofSession = session && turnRunId(source, session);
        const runId = source === "codex" ? (ofSession ?? ofTurn) : (ofTurn ?? ofSession);
        if (name === "skill_activated" && !isTyped(attributes)) chosenSkills.set(runId, loadedSkillOf(attributes));
        const entry = {
          attributes,
          sender,
          time: timeOf(record),
          runId,
          turnRunId: ofTurn,
          chosenSkill: chosenSkills.get(runId),
        };
        events.push(...(READERS[source].get(name)?.(entry) ?? []));
        if (runId && (events.length > 0 || name === USER_PROMPT))
          events.push(stretchOfRun(entry, runId, name === USER_PROMPT));
      }
      for (const event of events) mapping.add(record, event);
      if (events.length > 0) continue;
      if (withholdsSkillName(attributes)) withholding.add(sender.agent);
      mapping.ignore(
        sender.agent,
        withholding.has(sender.agent) ? WITHHELD_NAME : fullName || "(a log record with no event name)",
      );
    }
  }
  return mapping;
}
