import type { IssueCause } from "../../wire/issue-names.ts";
import type { WorkedNext } from "../../wire/issues.ts";
import { costPerCall, type Work, type WorkCall } from "../work.ts";

/** What one occurrence tells about its cause. An issue reports what the clues of many sessions agree on. */
export interface Clue {
  subject?: string;
  action?: string;
  error?: string;
  /** The file, lint rule, option or command that it is about. */
  name?: string;
  /** What led to it, where one cause has several ways of coming about. */
  why?: "tabs" | "own_edit" | "read_long_ago";
  /** For slow tests: another command for them that took little time. */
  quicker?: string;
  next?: Omit<WorkedNext, "sessions">;
  /** The person's own words. */
  quote?: string;
  /** The skill that the run was following. */
  under?: string;
  answered?: true;
  /** The id of the step that a model cites. */
  step?: string;
  /** Each skill or MCP server that the agent was shown, with its tokens. */
  listed?: Record<string, number>;
}

/** One occurrence of a cause. */
export interface Trouble {
  cause: IssueCause;
  /** Tells apart the issues of one cause. */
  key?: string;
  /** One by default. */
  calls?: number;
  costUsd?: number | null;
  timeMs?: number | null;
  clue: Clue;
}

/** A call that was spent on a cause. */
export function wastedCall(work: Work, call: WorkCall, { clue, ...cause }: Trouble): Trouble {
  return {
    ...cause,
    costUsd: costPerCall(work),
    timeMs: call.durationMs,
    clue: { subject: call.name, action: call.action ?? undefined, error: call.error ?? undefined, ...clue },
  };
}
