// Plain facts about a run, and the order for reading that they give.
import { SIGNALS, type Signal } from "../wire/issue-names.ts";
import { correctionBy } from "./find/corrections.ts";
import { answeredAfter, endedWithNoAnswer, hasErrorsInARow, hitStepLimit, loopIn } from "./find/course.ts";
import type { Work } from "./work.ts";

/** `weight` is what the signal adds to the log odds behind `concern`. */
const RULES: Record<Signal, { weight: number; holds(work: Work): boolean }> = {
  crashed: { weight: 3, holds: (work) => work.error !== null && work.success !== true && !hitStepLimit(work) },
  step_limit: { weight: 3, holds: hitStepLimit },
  loop: { weight: 1.5, holds: (work) => loopIn(work) !== undefined },
  errors_in_a_row: { weight: 1.5, holds: hasErrorsInARow },
  no_answer: { weight: 1, holds: endedWithNoAnswer },
  answered_after_failure: { weight: 1, holds: (work) => work.calls.some((_, index) => answeredAfter(work, index)) },
  tool_failed: { weight: 0.3, holds: ({ calls }) => calls.some(({ outcome }) => outcome === "failed") },
  refused: {
    weight: 1,
    holds: (work) => work.interrupted || work.calls.some(({ outcome, byRule }) => outcome === "refused" && !byRule),
  },
  corrected: { weight: 1, holds: (work) => correctionBy(work) !== undefined },
};

export function signalsOf(work: Work): Signal[] {
  return SIGNALS.filter((signal) => RULES[signal].holds(work));
}

/** For a call whose arguments are not kept. */
const USUAL_ARGUMENTS = 100;
/** A run of its agent's usual length, with no signal, has a concern of 0.2. */
const USUAL_ODDS = 0.25;

/** The logarithm of the characters that the agent wrote. */
export function lengthOf({ written, calls, answerLength }: Work): number {
  const characters = written ?? calls.reduce((sum, { size }) => sum + (size ?? USUAL_ARGUMENTS), answerLength);
  return Math.round(Math.log1p(characters) * 100) / 100;
}

/**
 * From 0 to 1. `usual` is the mean `lengthOf` of the agent's runs. Of the facts that need no model, writing more than
 * usual tells a failed run best, and even that only a little. So this orders runs for reading, and judges none.
 */
export function concernOf(work: Work, signals: readonly Signal[], usual: number): number {
  const fromSignals = signals.reduce((sum, signal) => sum + RULES[signal].weight, 0);
  const odds = USUAL_ODDS * Math.exp((lengthOf(work) - usual) / 2 + fromSignals);
  return Math.round((odds / (1 + odds)) * 1_000) / 1_000;
}
