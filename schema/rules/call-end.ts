import type { CallOutcome } from "../wire/outcomes.ts";
import { errorLine } from "./error-line.ts";
import { mainStep, type ShellStep } from "./shell/action.ts";
import { commandEnd } from "./shell/outcome.ts";

/** A call's result as its agent reports it. */
export interface ReportedEnd {
  /** Undefined while, say, a command goes on in the background. */
  success: boolean | undefined;
  /** Where the agent says more than `success` can: the call was refused or cancelled, or it found nothing. */
  outcome?: CallOutcome;
  output: string;
  exitCode?: number;
  /** The tool turned the command down, so the output is not the command's. */
  neverRan?: boolean;
}

export interface CallEnd {
  outcome?: CallOutcome;
  action?: string;
  /** The line that says why, neither redacted nor cut. */
  error?: string;
}

/** The one rule by which transcripts, hooks and OTLP get an outcome. `steps` are those of a shell's command line. */
export function callEnd(reported: ReportedEnd, steps?: ShellStep[]): CallEnd {
  const { success, outcome, output, exitCode, neverRan } = reported;
  const stated = outcome !== undefined || success === undefined;
  if (steps && !stated && !neverRan) return commandEnd(steps, success ? 0 : exitCode || undefined, output);
  const action = steps && mainStep(steps)?.action;
  const ended = stated ? outcome : success ? "succeeded" : "failed";
  return { outcome: ended, action, error: ended === "failed" ? errorLine(output, exitCode) : undefined };
}

const NAMES_A_RULE =
  /\b(?:hook|policy|rule|blocked|not allowed|forbidden)\b|permission settings|^Permission to use |requires? (?:approval|user confirmation)|requested permissions? to/i;

/** Whether an agent's words for a refusal tell that a hook or a permission rule said no, and not the person. */
export function isByRule(refusal: string): boolean {
  return NAMES_A_RULE.test(refusal.slice(0, 300));
}
