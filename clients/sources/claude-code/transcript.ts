import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { MINUTE_MS } from "../../../schema/plain/days.ts";
import { isObject, type JsonObject } from "../../../schema/plain/json-object.ts";
import { isUniqueCallId } from "../../../schema/rules/agent-sources.ts";
import type { AgentEvent, UsageEvent } from "../../../schema/wire/events.ts";
import { keepsOutputs } from "../../agents/transcripts/content.ts";
import type { SkillLoad, Turn } from "../../agents/transcripts/turn.ts";
import { type TranscriptContext, type TranscriptFormat, TurnLog } from "../../agents/transcripts/turn-log.ts";
import { type Abridge, type RecordReader, Unreadable, unknownType } from "../../cli/import/reader.ts";
import { asAmount, asKey, asObject, asObjects, asText, asTime, contentText, digest } from "../../cli/import/values.ts";
import { abridgeLines } from "./abridge.ts";
import { fileOf, isBelow, mayHaveWaited, readResult, SHELLS, timeLimitOf } from "./results.ts";
import { readAttachment, readStopHooks } from "./setup.ts";
import { costAt, ResponseIds, sideResponses, statedPrices, tokensOf } from "./usage.ts";

/** Line types that say nothing about calls, turns or tokens. */
const BOOKKEEPING = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape atis-latch attachment call-started
  attribution-snapshot bridge-session content-replacement cost-state custom-title file-history-delta
  file-history-snapshot frame-link last-prompt mode permission-mode pr-link queue-operation relocated session-owner
  summary tag task-summary tools-used worktree-state`.split(/\s+/),
);
const LOCAL_OUTPUT = /^\s*<(?:local-command-|bash-std)/;

/** Claude Code speaks in the user's role when background work ends. */
const NOTICE = /^\s*<task-notification>/;
/** Bounds the memory that a huge file takes. */
const MAX_HELD_USAGE = 50_000;

/** Older releases do not mark a turn's end. An answer that nothing has followed for this long was the end. */
const QUIET_MS = 10 * MINUTE_MS;

/** Older releases name the skill under `command`, with its slash. */
export function skillLoadedBy(tool: string, { skill, command }: JsonObject): string | undefined {
  const name = tool === "Skill" ? asText(skill ?? command) : undefined;
  return name?.trim().replace(/^\//, "");
}

/** The file of the session that started this sub-agent, if `path` lies where Claude Code keeps a sub-agent's. */
function sessionFileOf(path: string): string | undefined {
  const session = /^(.+)[\\/]subagents[\\/].+$/.exec(resolve(path))?.[1];
  return session && existsSync(`${session}.jsonl`) ? `${session}.jsonl` : undefined;
}

export const claudeCodeFormat: TranscriptFormat = {
  name: "Claude Code",
  recognises: ({ type, message, sessionId, uuid, leafUuid, snapshot }) =>
    type === "user" || type === "assistant"
      ? isObject(message)
      : (BOOKKEEPING.has(asKey(type)) || type === "system" || type === "progress") &&
        (sessionId ?? uuid ?? leafUuid ?? snapshot) !== undefined,
  open: (context) => new ClaudeCodeReader(context),
  // Long outputs are saved beside a session, and a tool may have printed anything.
  isCompanion: (path) =>
    /[\\/](?:tool-results[\\/][^\\/]+|agent-[^\\/]+\.meta\.json|sessions-index\.json)$/.test(resolve(path)),
  isSubAgentFile: (path) => basename(path).startsWith("agent-"),
  sessionFileOf,
};

class ClaudeCodeReader implements RecordReader {
  readonly abridge: Abridge;
  private readonly log: TurnLog;
  /** Decided by the first message: a sub-agent's own file has no other kind of line. */
  private subAgentFile: boolean | undefined;
  private session: string | undefined;
  private promptId: string | undefined;
  /** A typed `/name`, until the next line shows whether it is a skill or a built-in command. */
  private typedCommand: { name: string; time?: number; taskBefore?: string } | undefined;
  private awaitingAnswer = true;
  private readonly seenInTurn = new Set<string>();
  private readonly skillUses = new Map<string, SkillLoad>();
  /** A tool that fails at once can have its result written before its use. */
  private readonly earlyResults = new Map<string, Parameters<ClaudeCodeReader["readResult"]>>();

  /** When each command really began, as its lines of progress show. */
  private readonly commandStarts = new Map<string, number>();
  private readonly timeLimits = new Map<string, number>();
  private permissionMode: string | undefined;
  private readonly responseIds = new ResponseIds();
  /** A session's cost is stated after its turns. */
  private readonly heldUsage: UsageEvent[] = [];

  constructor(private readonly context: TranscriptContext) {
    const emit = (event: object): void => {
      if ((event as AgentEvent).type !== "usage") context.emit(event);
      else if (this.heldUsage.push(event as UsageEvent) > MAX_HELD_USAGE) this.emitUsage();
    };
    this.log = new TurnLog("claude-code", { ...context, emit });
    this.abridge = abridgeLines(keepsOutputs(context.options));
  }

  read(line: JsonObject): void {
    const { type } = line;
    if (type === "user" || type === "assistant") {
      if (!isObject(line.message)) throw new Unreadable(`a line of type "${type}" has no message`);
      if (this.subAgentFile === undefined) this.begin(line);
      this.readMessage(line, line.isSidechain === true && !this.subAgentFile);
    } else if (type === "progress") {
      const { message, elapsedTimeSeconds } = asObject(line.data);
      const [seconds, time] = [asAmount(elapsedTimeSeconds), elapsedTimeSeconds ? asTime(line.timestamp) : undefined];
      if (seconds && time) this.commandStarts.set(asKey(line.parentToolUseID), time - seconds * 1_000);
      if (isObject(message) && isObject(message.message))
        this.readMessage({ timestamp: line.timestamp, ...message }, true);
    } else if (type === "system") {
      if (line.subtype === "turn_duration") this.log.current.ended = true;
      if (line.subtype === "local_command") this.endBuiltIn();
      if (line.subtype === "stop_hook_summary") readStopHooks(this.log.current.notes, line);
    } else if (type === "attachment") readAttachment(this.log.current.notes, asObject(line.attachment));
    else if (type === "permission-mode") this.permissionMode = asText(line.permissionMode);
    else if (type === "cost-state") {
      for (const [model, price] of statedPrices(line))
        this.context.history.statedPrices.set(this.priceKey(model), price);
    } else if (!BOOKKEEPING.has(asKey(type))) throw unknownType(type);
  }

  end(): void {
    const turn = this.log.current;
    if (!this.awaitingAnswer && Date.now() - (turn.end ?? Date.now()) > QUIET_MS) turn.ended = true;
    this.log.end();
    this.emitUsage();
  }

  private priceKey(model: string | null | undefined): string {
    return `${this.session} ${model}`;
  }

  private emitUsage(): void {
    for (const usage of this.heldUsage.splice(0)) {
      const price = this.context.history.statedPrices.get(this.priceKey(usage.model));
      if (price !== undefined) usage.cost_usd ??= costAt(price, usage);
      this.context.emit(usage);
    }
  }

  private begin(line: JsonObject): void {
    const { history, path } = this.context;
    const turn = this.log.current;
    this.session = asText(line.sessionId);
    turn.session = this.session;
    turn.cwd = asText(line.cwd);
    turn.release = asText(line.version);
    this.subAgentFile = line.isSidechain === true;
    if (!this.subAgentFile) return;
    const parent = history.turnAt(turn.session ?? "", asTime(line.timestamp) ?? 0);
    turn.key = asText(line.promptId) ?? parent;
    // A file that was copied away from its session is the only witness of its run.
    turn.ownsRun = turn.key === undefined || (parent === undefined && basename(dirname(path)) !== "subagents");
  }

  /** `nested` marks a sub-agent's message inside its parent's file. */
  private readMessage(line: JsonObject, nested: boolean): void {
    const message = asObject(line.message);
    const time = asTime(line.timestamp);
    if (line.type === "assistant") {
      this.readResponse(line, message, time, nested);
      return;
    }
    const results = asObjects(message.content).filter(({ type }) => type === "tool_result");
    for (const result of results) this.readResult(result, line, time);
    this.responseIds.noteInput();
    const text = contentText(message.content);
    if (text.startsWith("[Request interrupted by user")) {
      if (!nested) this.interrupt(time);
    } else if (results.length === 0) this.readUserText(line, text, time, nested);
  }

  private interrupt(time: number | undefined): void {
    const turn = this.log.current;
    turn.touch(time);
    turn.interrupted = true;
    turn.ended = true;
  }

  private readUserText(line: JsonObject, text: string, time: number | undefined, nested: boolean): void {
    if (LOCAL_OUTPUT.test(text)) {
      this.endBuiltIn();
      return;
    }
    if (line.isCompactSummary === true) return;
    const promptId = asText(line.promptId);
    // A fork gives the turns that it copies its own `promptId`, and keeps theirs here.
    const key = asText(line.turnPromptId) ?? promptId;
    const isNotice = NOTICE.test(text);
    const isPrompt = line.isMeta !== true;
    const isOtherTurn = line.turnPromptId ? key !== this.log.current.key : promptId !== this.promptId;
    // Without an id of its own, a notice goes on with the turn that started the work.
    const isNew = key ? isOtherTurn && !line.sourceToolUseID : isPrompt && !isNotice;
    if (isNew && !nested && !this.subAgentFile) this.startTurn(line, key, promptId);
    if (isPrompt && !nested) this.permissionMode = asText(line.permissionMode) ?? this.permissionMode;
    const turn = this.log.current;
    if (!isPrompt) this.readSkillText(turn, line, text);
    if (!isPrompt || nested) return;
    // A built-in command that is typed hours later still has the last prompt's id.
    if (!turn.ended) turn.touch(time);
    const name = /^\s*<command-/.test(text) ? /<command-name>\/?([^<]+)</.exec(text)?.[1]?.trim() : undefined;
    const args = /<command-args>([\s\S]*?)<\/command-args>/.exec(text)?.[1] ?? "";
    this.typedCommand = name ? { name, time, taskBefore: turn.task } : undefined;
    if (!turn.answered && !isNotice) turn.task = name ? `/${name} ${args}`.trim() : text;
  }

  /** A command that Claude Code answers itself, such as `/context`, is not the task of the work that follows. */
  private endBuiltIn(): void {
    if (this.typedCommand) this.log.current.task = this.typedCommand.taskBefore;
    this.typedCommand = undefined;
  }

  private startTurn(line: JsonObject, key: string | undefined, promptId: string | undefined): void {
    const turn = this.log.startTurn();
    turn.key = key;
    turn.cwd ??= asText(line.cwd);
    turn.release = asText(line.version) ?? turn.release;
    turn.session = asText(line.sessionId);
    this.promptId = promptId;
    this.typedCommand = undefined;
    this.awaitingAnswer = true;
    this.seenInTurn.clear();
    this.skillUses.clear();
    this.earlyResults.clear();
    this.commandStarts.clear();
    this.timeLimits.clear();
  }

  /** A skill's text enters the context as a line of its own, which a built-in command does not have. */
  private readSkillText(turn: Turn, line: JsonObject, text: string): void {
    const folder = /^Base directory for this skill: (.+)/.exec(text)?.[1]?.trim().replaceAll("\\", "/");
    const used = this.skillUses.get(asKey(line.sourceToolUseID));
    const typed = this.typedCommand;
    const load = used ?? (typed ? turn.loadSkill(typed.name, typed.time) : folder ? turn.loads.at(-1) : undefined);
    if (load && typed && !used) load.typed = true;
    if (load) turn.describeSkill(load, { folder, text });
    this.typedCommand = undefined;
  }

  private readResponse(line: JsonObject, message: JsonObject, time: number | undefined, nested: boolean): void {
    const turn = this.log.current;
    const model = asText(message.model);
    // Claude Code's own notices, such as an API error, are written as if a model had said them.
    if (model === "<synthetic>") {
      if (line.isApiErrorMessage !== true || nested) return;
      turn.key ??= asText(line.uuid) ?? digest(line);
      turn.touch(time);
      turn.ended = true;
      turn.error = contentText(message.content);
      return;
    }
    const blocks = asObjects(message.content);
    const uses = blocks.filter(({ type }) => type === "tool_use");
    const usage = asObject(message.usage);
    const tokens = tokensOf(usage);
    const requestId = asText(line.requestId);
    const { ownId, responseId } = this.responseIds.identify(asText(message.id), requestId, tokens.inputTokens, time);
    // A replayed turn has a new uuid, but the same first response.
    turn.key ??= ownId ?? asText(line.uuid) ?? digest(line);
    turn.answered = true;
    turn.touch(time);
    this.typedCommand = undefined;
    if (!nested) {
      turn.error = undefined;
      turn.model = model ?? turn.model;
      turn.say(asText(contentText(message.content)));
      turn.ended = message.stop_reason === "end_turn" || message.stop_reason === "stop_sequence";
      this.awaitingAnswer = blocks.at(-1)?.type !== "text" || message.stop_reason === "tool_use";
    }
    const response = {
      usageId: requestId ?? ownId ?? asText(line.uuid) ?? digest(line),
      responseId,
      time,
      model,
      fast: usage.speed === "fast",
      costUsd: asAmount(line.costUSD),
      aside: nested,
      ...tokens,
    };
    turn.addResponse(response);
    for (const side of sideResponses(response, usage)) turn.addResponse(side);
    for (const use of uses) this.readToolUse(turn, use, ownId ?? asKey(time), time, asText(line.cwd));
  }

  private readToolUse(turn: Turn, use: JsonObject, responseId: string, time: number | undefined, cwd?: string): void {
    const sourceId = asText(use.id);
    const name = asText(use.name);
    if (!sourceId || !name) throw new Unreadable("a tool use has no id or no name");
    const seen = isUniqueCallId(sourceId) ? sourceId : `${responseId}:${sourceId}`;
    if (this.seenInTurn.has(seen)) return;
    this.seenInTurn.add(seen);
    // Sub-agents share their run, and each may count its calls from zero.
    const id = this.subAgentFile && seen !== sourceId ? `${turn.key}:${seen}` : this.log.nextCallId(sourceId);
    const input = asObject(use.input);
    const skill = skillLoadedBy(name, input);
    if (skill) this.skillUses.set(sourceId, turn.loadSkill(skill, time, id));
    else {
      const command = SHELLS.has(name) ? asText(input.command) : undefined;
      if (command !== undefined) this.timeLimits.set(sourceId, timeLimitOf(input));
      const strayed = command !== undefined && isBelow(cwd, turn.cwd);
      this.log.startCall(sourceId, {
        id,
        name,
        time,
        input,
        command,
        file: fileOf(name, input),
        workdir: cwd,
        strayed,
      });
    }
    const early = this.earlyResults.get(sourceId);
    this.earlyResults.delete(sourceId);
    if (early) this.readResult(...early);
  }

  private readResult(result: JsonObject, line: JsonObject, time: number | undefined): void {
    const sourceId = asKey(result.tool_use_id);
    const output = contentText(result.content);
    const details = asObject(line.toolUseResult);
    this.log.current.touch(time);
    const load = this.skillUses.get(sourceId);
    if (load) {
      const flagged = result.is_error === true || details.success === false;
      this.log.current.finishLoad(load, readResult("Skill", flagged, output, {}));
      return;
    }
    const call = this.log.awaitedCall(sourceId);
    if (!call) {
      if (!this.seenInTurn.has(sourceId) && isUniqueCallId(sourceId))
        this.earlyResults.set(sourceId, [result, line, time]);
      return;
    }
    const began = this.commandStarts.get(sourceId);
    const elapsed = (time ?? 0) - (call.time ?? 0);
    const waited =
      elapsed > (this.timeLimits.get(sourceId) ?? Infinity) ||
      mayHaveWaited(call.name, elapsed, line, this.permissionMode);
    const sinceStart = waited && time && began ? Math.min(time - began, elapsed) : undefined;
    const ended = readResult(call.name, result.is_error === true, output, details);
    ended.time = waited ? undefined : time;
    ended.durationMs = asAmount(details.durationMs ?? details.totalDurationMs) ?? sinceStart;
    this.log.finishCall(sourceId, ended);
  }
}
