// What the person refused or corrected.

import { changesNothing } from "../looks.ts";
import { type Work, type WorkCall, wentThrough } from "../work.ts";
import { asksPerson, checkOf, isCodingWork, isEdit, isFileRead } from "./actions.ts";
import { templateOf } from "./calls.ts";
import { correctionBy } from "./corrections.ts";
import { findReminders } from "./reminders.ts";
import { type Trouble, wastedCall } from "./trouble.ts";
import { commandThatWorked } from "./worked-next.ts";

export const FORBIDS =
  /\b(?:(?<!why )don['’]?t|do not|never|no need|not needed|skip|too (?:slow|long|expensive)|myself|I(?:['’]ll| will))\b/i;

/** Stopping a call that only looks is how a person cuts in. It says nothing against that call. */
export function isRefusal(call: WorkCall): boolean {
  if (call.outcome !== "refused" || call.kind !== "tool" || call.byRule || asksPerson(call)) return false;
  return !changesNothing(call) && !isFileRead(call);
}

/**
 * An action has an issue of its own only where the refusal stood. An edit, a command that went through later in the
 * run, or one that the person answered with something else, was refused for what it held or for its timing. All those of
 * a project are one issue.
 */
function refusal(work: Work, call: WorkCall, index: number): Trouble {
  const name = call.action ?? call.name;
  const wentThroughToo = work.calls.some((other) => (other.action ?? other.name) === name && wentThrough(other));
  const found = wentThroughToo || call.action === null ? undefined : commandThatWorked(work.calls, index);
  const next = found?.how === "instead" ? found : undefined;
  const isAboutIt = next !== undefined || !call.said || FORBIDS.test(call.said);
  const stood = isAboutIt && !wentThroughToo && !(isEdit(call) && isCodingWork(work));
  const clue = { name, quote: call.said, error: undefined, next };
  // A person who stops one way of running the tests would stop another.
  const key = call.action === null ? name : checkOf(call.action);
  const trouble: Trouble = stood ? { cause: "refusal", key, clue } : { cause: "steering", clue };
  // The time of a refused call is the person's.
  return { ...wastedCall(work, call, trouble), timeMs: null };
}

/** One rule may stop many commands, and its words are the same for all. */
function blockedCall(work: Work, call: WorkCall): Trouble {
  const { name, action, said } = call;
  const clue = { name: action ?? name, error: said };
  const key = said && !said.includes(action ?? "\0") ? templateOf(said) : clue.name;
  return wastedCall(work, call, { cause: "blocked_action", key, clue });
}

export function findFeedback(work: Work): Trouble[] {
  const troubles = work.calls.flatMap((call, index) =>
    call.byRule ? [blockedCall(work, call)] : isRefusal(call) ? [refusal(work, call, index)] : [],
  );

  const lastRefusal = work.interrupted ? work.calls.length : work.calls.findLastIndex(isRefusal);
  const skill = work.calls.slice(0, Math.max(0, lastRefusal)).findLast(({ kind }) => kind === "skill");
  if (skill && skill.outcome !== "failed") {
    const clue = { subject: skill.name, quote: work.calls[lastRefusal]?.said };
    troubles.push({ cause: "rejected_skill", key: skill.name, clue });
  }

  const correction = correctionBy(work);
  if (correction) troubles.push({ cause: "correction", calls: 0, ...correction });
  return [...troubles, ...findReminders(work)];
}
