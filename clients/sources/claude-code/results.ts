// What Claude Code's tool results mean. It flags a refusal and a cancelled call as errors too.

import type { JsonObject } from "../../../schema/plain/json-object.ts";
import type { ToolResult } from "../../agents/transcripts/turn.ts";
import { asAmount, asObject, asText } from "../../cli/import/values.ts";

export const SHELLS = new Set(["Bash", "PowerShell"]);

const REFUSED =
  /^(?:The user doesn't want to|The user (?:rejected|denied|declined)|User (?:rejected|denied|declined)|Permission (?:for this (?:tool use|action) (?:was|has been)|to use .+ has been) denied|Claude requested permissions? to|This (?:Bash )?command (?:requires approval|contains multiple operations)|(?:Error: )?(?:Tool use|Execution) (?:was )?(?:rejected|stopped by PreToolUse)|Hook PreToolUse:\S+ denied|PreToolUse:\S+ hook (?:error|blocking)|\S+ operation blocked by hook|File is in a directory that is denied by your permission|Blocked: (?!sleep)|\S+ in '.*' was blocked\. For security|Interrupted by user|(?:Exit code \d+\n)?\[Request interrupted by user)/s;
/** A hook's own words come bare, where the errors of these tools have a wrapper or a code. */
const TURNED_DOWN = /^(?!<|Exit code|Error: Exit code|E[A-Z]+:).{0,200}\b(?:blocked|denied|not allowed|forbidden)\b/i;
const GUARDED_TOOLS = /^(?:Bash|PowerShell|\w*Edit|Write|Read|Agent|Task)$/;
const CANCELLED =
  /^(?:Sibling tool call errored|Cancelled: |Tool (?:call|use|execution) (?:was )?cancell?ed|Streaming fallback|(?:Error: )?Tool execution (?:was )?discarded)/;
const TYPED_REASON = /(?:the user said|provided the following reason for the rejection):\s*([\s\S]+)/i;
/** Claude Code's own words in the person's place, and after the person's. */
const NOT_TYPED =
  /^The user wants to clarify[\s\S]*|\s*Note: The user's next message may contain[\s\S]*|\s*<system-reminder>[\s\S]*/;
const FOUND_NOTHING = /^No (?:matches|files) found/;
const EXIT_CODE = /^(?:Error: )?Exit code (\d+)(?:\n|$)/;

/** `details` is the transcript's `toolUseResult`, or a hook's `tool_response`. */
export function readResult(tool: string, flagged: boolean, output: string, details: JsonObject): ToolResult {
  const text = output.slice(0, 1_000).replace(/^\s*<tool_use_error>/, "");
  if (flagged && CANCELLED.test(text)) return { success: undefined, outcome: "cancelled", output };
  if (flagged && (REFUSED.test(text) || (GUARDED_TOOLS.test(tool) && TURNED_DOWN.test(output)))) {
    return {
      success: undefined,
      outcome: "refused",
      output,
      reason: asText(TYPED_REASON.exec(output)?.[1]?.replace(NOT_TYPED, "")),
    };
  }
  if (!SHELLS.has(tool)) {
    const foundNothing = !flagged && (tool === "Grep" || tool === "Glob") && FOUND_NOTHING.test(text);
    return { success: !flagged, outcome: foundNothing ? "check_failed" : undefined, output };
  }
  const exitCode = Number(EXIT_CODE.exec(text)?.[1]) || undefined;
  if (exitCode) return { success: false, exitCode, output };
  if (flagged) return { success: false, output, neverRan: output.includes("<tool_use_error>") };
  // Claude Code hides the exit code 1 of a search, and says what it meant.
  const saidNo = /^(?:No matches found|Files differ|Condition is false)/.test(
    asText(details.returnCodeInterpretation) ?? "",
  );
  return { success: true, outcome: saidNo ? "check_failed" : undefined, output };
}

/** The file or folder that one of its file tools names. */
export function fileOf(tool: string, { file_path, notebook_path, path }: JsonObject): string | undefined {
  return tool.startsWith("mcp__") ? undefined : asText(file_path ?? notebook_path ?? path);
}

/** They take no time of their own, so a slow one was waiting for permission. */
const INSTANT_TOOLS = new Set(["Edit", "MultiEdit", "NotebookEdit", "Read", "Write"]);
const NEVER_ASK = new Set(["Agent", "Glob", "Grep", "Task", "TaskOutput", "BashOutput", "ToolSearch"]);
/** Nobody reads a question and answers it sooner. */
const QUICKEST_ANSWER_MS = 2_000;

/** Where a call names no limit it has two minutes, which people often raise to this. */
const USUAL_TIME_LIMIT_MS = 600_000;

/** A command is stopped at its limit, so any longer time was a wait for permission or a sleeping machine. */
export function timeLimitOf({ timeout }: JsonObject): number {
  return (asAmount(timeout) ?? USUAL_TIME_LIMIT_MS) + QUICKEST_ANSWER_MS;
}

/** Whether the time from a call to its result may hold a wait for permission. `mode` is the turn's permission mode. */
export function mayHaveWaited(tool: string, elapsedMs: number, line: JsonObject, mode: string | undefined): boolean {
  const decider = asText(asObject(line.permissionDecision).source);
  if (decider) return decider.startsWith("user");
  if (elapsedMs <= QUICKEST_ANSWER_MS || mode === "bypassPermissions" || mode === "dontAsk") return false;
  return INSTANT_TOOLS.has(tool) || (mode !== undefined && !NEVER_ASK.has(tool));
}

/** A worktree that the agent has entered is meant to be its folder. */
export function isBelow(folder: string | undefined, start: string | undefined): boolean {
  if (!folder || !start || !folder.startsWith(start)) return false;
  return /^[/\\](?!.*worktrees)./.test(folder.slice(start.length));
}
